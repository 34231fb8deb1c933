"""Scripted stand-in for an OpenAI-style chat-completions server (stdlib only).

    mock_openai_chat.py --port 18080 --log requests.jsonl [--script rules.json] [--ignore REGEX]

Every POST body is appended to the log as one JSON line; headers are not logged.
The script is a JSON list of rules, re-read on each request:

    [{"match": "list files",
      "steps": [{"tool": "exec", "args": {"command": "ls"}}, {"text": "Done."}]}]

The first rule whose "match" regex is found in the current turn's user text wins.
The current turn is whatever follows the last assistant message without tool
calls. Step N answers the Nth model call of that turn; past the last step, or
with no matching rule, the reply is "Mock reply.". A step holds "text", or "tool"
plus "args", or "status" (an HTTP error), and may add "delay" in seconds.
User messages matching --ignore are left out of rule matching, which helps with
clients that quote earlier turns in a synthetic user message.
"""

import argparse
import itertools
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
SERIAL = itertools.count(1)
LOG_LOCK = threading.Lock()


def text_of(message):
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", "") for part in content)


def choose_step(rules, messages, ignore=None):
    turn = []
    for message in messages:
        if message.get("role") == "assistant" and not message.get("tool_calls"):
            turn = []
        else:
            turn.append(message)
    texts = [text_of(m) for m in turn if m.get("role") == "user"]
    said = "\n".join(t for t in texts if not (ignore and re.search(ignore, t)))
    calls_so_far = sum(m.get("role") == "assistant" for m in turn)
    for rule in rules:
        if re.search(rule.get("match", ""), said):
            if calls_so_far < len(rule["steps"]):
                return rule["steps"][calls_so_far]
            break
    return {"text": "Mock reply."}


def build_message(step, serial):
    if "tool" not in step:
        return {"role": "assistant", "content": step.get("text", "")}, "stop"
    function = {"name": step["tool"], "arguments": json.dumps(step.get("args", {}))}
    call = {"id": f"call_{serial}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"


def stream_deltas(message):
    yield {"role": "assistant"}
    for word in re.findall(r"\s*\S+\s*", message["content"] or ""):
        yield {"content": word}
    for index, call in enumerate(message.get("tool_calls", [])):
        yield {"tool_calls": [{"index": index, **call}]}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def respond(self, status, body, kind="application/json"):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        self.respond(200, {"object": "list", "data": [{"id": "mock-model", "object": "model"}]})

    def do_POST(self):
        options = self.server.options
        try:
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        except ValueError:
            return self.respond(400, {"error": {"message": "body is not JSON"}})
        with LOG_LOCK, open(options.log, "a", encoding="utf-8") as log:
            serial = next(SERIAL)
            log.write(json.dumps({"n": serial, "path": self.path, "body": body}) + "\n")
        if not self.path.endswith("/chat/completions"):
            return self.respond(404, {"error": {"message": "unknown endpoint"}})

        rules = []
        if options.script:
            with open(options.script, encoding="utf-8") as script:
                rules = json.load(script)
        step = choose_step(rules, body.get("messages", []), options.ignore)
        time.sleep(step.get("delay", 0))
        if "status" in step:
            return self.respond(step["status"], {"error": {"message": "scripted failure"}})

        message, finish = build_message(step, serial)
        base = {"id": f"chatcmpl-{serial}", "created": int(time.time()), "model": body.get("model")}
        if not body.get("stream"):
            choice = {"index": 0, "message": message, "finish_reason": finish}
            return self.respond(200, {**base, "object": "chat.completion", "choices": [choice], "usage": USAGE})
        chunks = [{"choices": [{"index": 0, "delta": d, "finish_reason": None}]} for d in stream_deltas(message)]
        chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": USAGE})
        events = [json.dumps({**base, "object": "chat.completion.chunk", **c}) for c in chunks] + ["[DONE]"]
        return self.respond(200, "".join(f"data: {e}\n\n" for e in events), "text/event-stream")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--port", type=int, default=18080)
    parser.add_argument("--log", required=True)
    parser.add_argument("--script")
    parser.add_argument("--ignore")
    parser.add_argument("--port-file", help="receives the port once the server listens")
    options = parser.parse_args()
    server = ThreadingHTTPServer(("127.0.0.1", options.port), Handler)
    server.options = options
    if options.port_file:
        with open(options.port_file, "w", encoding="utf-8") as out:
            out.write(str(server.server_port))
    server.serve_forever()


if __name__ == "__main__":
    main()
