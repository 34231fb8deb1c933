"""OpenClaw: a gateway that many people and automatic jobs share. A thin plugin hands its hooks to ours."""
