"""A scripted stand-in for the Anthropic Messages API (standard library only).

    mock_anthropic.py --script script.json --log requests.jsonl --port-file port

The script is a JSON list of rules, read again for every request:

    [{"when": "run the tests",
      "steps": [{"tool": "Bash", "input": {"command": "false"}},
                {"text": "They fail."}]}]

The newest user message whose text contains a rule's "when" selects that rule
(the first matching rule wins; tool results and reminders that accompany a
prompt are not searched). The number of assistant messages after it selects the
step. No state is kept, so resumed sessions, subagents and retries need no
special care. With no rule or no step left, the reply is "OK".

Step keys: "text"; "tool" with "input"; "tools" (a list of those, for parallel
calls); "delay" (seconds to stall after the first content block has streamed);
"status" (answer with this HTTP error); "usage" (override token counts).

Each request is appended to the log as {"time", "path", "body"}. Headers are
never logged. The server listens on 127.0.0.1 only.
"""

import argparse
import json
import os
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOG_LOCK = threading.Lock()


def text_of(message):
    content = message.get("content", "")
    if isinstance(content, str):
        return content
    texts = [b.get("text", "") for b in content if b.get("type") == "text"]
    # The client puts its own reminders beside the prompt; they must not select a rule.
    return "\n".join(t for t in texts if not t.startswith("<system-reminder>")) or "\n".join(texts)


def choose_step(rules, messages):
    replies = 0
    for message in reversed(messages):
        if message.get("role") == "assistant":
            replies += 1
        elif message.get("role") == "user":
            text = text_of(message)
            for rule in rules:
                if rule["when"] in text:
                    steps = rule["steps"]
                    return steps[replies] if replies < len(steps) else {}
    return {}


def build_message(step, model):
    calls = step.get("tools") or ([step] if "tool" in step else [])
    content = []
    if "text" in step or not calls:
        content.append({"type": "text", "text": step.get("text", "OK")})
    for call in calls:
        content.append(
            {
                "type": "tool_use",
                "id": "toolu_" + uuid.uuid4().hex[:24],
                "name": call["tool"],
                "input": call.get("input", {}),
            }
        )
    return {
        "id": "msg_" + uuid.uuid4().hex[:24],
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": "tool_use" if calls else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": 100, "output_tokens": 10, **step.get("usage", {})},
    }


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def send_json(self, status, value):
        data = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def send_api_error(self, status, kind, text):
        self.send_json(status, {"type": "error", "error": {"type": kind, "message": text}})

    def event(self, kind, **fields):
        self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())
        self.wfile.flush()

    def stream(self, message, delay):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.event("message_start", message={**message, "content": [], "stop_reason": None})
        for index, block in enumerate(message["content"]):
            if block["type"] == "text":
                empty = {**block, "text": ""}
                delta = {"type": "text_delta", "text": block["text"]}
            else:
                empty = {**block, "input": {}}
                delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
            self.event("content_block_start", index=index, content_block=empty)
            self.event("content_block_delta", index=index, delta=delta)
            if index == 0:
                time.sleep(delay)
            self.event("content_block_stop", index=index)
        self.event(
            "message_delta",
            usage=message["usage"],
            delta={"stop_reason": message["stop_reason"], "stop_sequence": None},
        )
        self.event("message_stop")

    def do_HEAD(self):
        self.send_response(200)
        self.end_headers()

    def do_GET(self):
        self.send_api_error(404, "not_found_error", "not mocked")

    def do_POST(self):
        try:
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        except ValueError:
            return self.send_api_error(400, "invalid_request_error", "body is not JSON")
        with LOG_LOCK, open(self.server.options.log, "a", encoding="utf-8") as log:
            log.write(json.dumps({"time": time.time(), "path": self.path, "body": body}) + "\n")
        route = self.path.split("?")[0]
        if route == "/v1/messages/count_tokens":
            return self.send_json(200, {"input_tokens": 100})
        if route != "/v1/messages":
            return self.send_api_error(404, "not_found_error", "not mocked")
        with open(self.server.options.script, encoding="utf-8") as script:
            step = choose_step(json.load(script), body.get("messages", []))
        if "status" in step:
            return self.send_api_error(step["status"], "api_error", step.get("text", "scripted failure"))
        message = build_message(step, body.get("model", "mock"))
        try:
            if body.get("stream"):
                self.stream(message, step.get("delay", 0))
            else:
                self.send_json(200, message)
        except ConnectionError:
            pass  # the client hung up, for example after an interrupt


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--script", required=True)
    parser.add_argument("--log", required=True)
    parser.add_argument("--port", type=int, default=0, help="0 picks a free port")
    parser.add_argument("--port-file", help="receives the port number once the server is listening")
    options = parser.parse_args()
    server = ThreadingHTTPServer(("127.0.0.1", options.port), Handler)
    server.options = options
    if options.port_file:
        with open(options.port_file + ".tmp", "w", encoding="utf-8") as out:
            out.write(str(server.server_port))
        os.replace(options.port_file + ".tmp", options.port_file)
    server.serve_forever()


if __name__ == "__main__":
    main()
