"""Scripted stand-in for the Gemini API, enough to drive Gemini CLI.

    mock_gemini.py --log requests.jsonl [--script steps.json] [--port-file F]

The script is a JSON list. Each streamed request uses up the first step that fits:

    {"text": "done"}                                          model text
    {"tool": "run_shell_command", "args": {"command": "ls"}}  function call
    {"status": 400}                                           HTTP error

Optional keys: "sleep" (seconds before replying) and "when" (fits only if this
text occurs in the request's last content). With no step left the reply is "ok".
Non-streamed requests are the client's own side calls (routing, summaries); they
get a fixed answer and use no step.
Each request is appended to the log as {"path", "body"}; headers are not kept.
"""

import argparse
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOCK = threading.Lock()
SIDE_ANSWER = {
    "reasoning": "mock",
    "next_speaker": "user",
    "model_choice": "flash",
    "complexity_reasoning": "mock",
    "complexity_score": 1,
}


def take_step(steps, body):
    last = json.dumps((body.get("contents") or [""])[-1], ensure_ascii=False)
    with LOCK:
        for index, step in enumerate(steps):
            if step.get("when", "") in last:
                return steps.pop(index)
    return {"text": "ok"}


def response_for(step):
    parts = []
    if "text" in step:
        parts.append({"text": step["text"]})
    if "tool" in step:
        parts.append({"functionCall": {"name": step["tool"], "args": step.get("args", {})}})
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP", "index": 0}
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}
    return json.dumps({"candidates": [candidate], "usageMetadata": usage})


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def record(self, body):
        with LOCK, open(self.server.log_path, "a", encoding="utf-8") as log:
            log.write(json.dumps({"path": self.path, "body": body}) + "\n")

    def reply(self, status, text, content_type="application/json"):
        data = text.encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # the client interrupted the turn

    def fail(self, status):
        self.reply(status, json.dumps({"error": {"code": status, "message": "mock error"}}))

    def do_GET(self):
        self.fail(404)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.record(body)
        if ":countTokens" in self.path:
            return self.reply(200, '{"totalTokens": 10}')
        if ":generateContent" in self.path:
            wants_json = body.get("generationConfig", {}).get("responseMimeType") == "application/json"
            text = json.dumps(SIDE_ANSWER) if wants_json else "Mock session"
            return self.reply(200, response_for({"text": text}))
        if ":streamGenerateContent" not in self.path:
            return self.fail(404)
        step = take_step(self.server.steps, body)
        time.sleep(step.get("sleep", 0))
        if "status" in step:
            return self.fail(step["status"])
        return self.reply(200, f"data: {response_for(step)}\n\n", "text/event-stream")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--log", required=True)
    parser.add_argument("--script")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--port-file", help="receives the port once the server listens")
    args = parser.parse_args()
    steps = []
    if args.script:
        with open(args.script, encoding="utf-8") as script:
            steps = json.load(script)
    server = ThreadingHTTPServer(("127.0.0.1", args.port), Handler)
    server.log_path, server.steps = args.log, steps
    if args.port_file:
        with open(args.port_file, "w", encoding="utf-8") as out:
            out.write(str(server.server_port))
    server.serve_forever()


if __name__ == "__main__":
    main()
