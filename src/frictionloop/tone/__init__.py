"""How each person wants to be answered: a profile per person, and the style constraints that follow from it.

Hooks run the engine on the turn itself, so it keeps to the kernel's imports. Only `configuration`, `control`,
`imported` and `report`, which commands call, use more.
"""
