"""One module for each page. Work that replays history is a panel of its own, which the page loads once it shows."""

from frictionloop.web.pages import doctor, events, overview, review, rules, team, tone

PAGES = [module.page for module in (overview, review, events, rules, team, tone, doctor)]
