"""Setting up and taking down: init, uninstall, doctor, skills and the team set-up."""
