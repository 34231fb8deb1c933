"""Remakes docs/demo.png from the demo's made-up history. Needs Chromium on the PATH: python scripts/screenshot.py"""

import shutil
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

from frictionloop.demo import demo_home
from frictionloop.web.server import Server

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "demo.png"

with demo_home(lived_in=True) as demo, sync_playwright() as playwright:
    server = Server(str(demo.project), demo=True)
    threading.Thread(target=server.serve, daemon=True).start()
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": 930}, device_scale_factor=1.5)
    page.goto(server.url, wait_until="networkidle")
    page.screenshot(path=PICTURE)
