"""Scripted stand-in for the OpenAI Responses API, enough to drive Codex CLI.

    mock_openai_responses.py --log requests.jsonl [--script steps.json] [--port-file F]

The script is a JSON list. Each model request uses up the first step that fits:

    {"text": "done"}                                      assistant message
    {"tool": "exec_command", "args": {"cmd": "ls"}}       function call
    {"tool": "apply_patch", "input": "*** Begin Patch"}   free-form tool call
    {"tool": "exec", "input": "text(await tools.X(...))"} code-mode call
    {"status": 400}                                       HTTP error

Optional keys: "namespace" (of the tool), "sleep" (seconds before replying) and
"when" (fits only if this text occurs in the request's last input item).
With no step left the reply is "ok". A request for a JSON schema (a thread
title, --output-schema) only takes steps that have "when".
Each request is appended to the log as {"path", "body"}; headers are not kept.
"""

import argparse
import json
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOCK = threading.Lock()


def take_step(steps, body):
    last = json.dumps((body.get("input") or [""])[-1], ensure_ascii=False)
    structured = bool((body.get("text") or {}).get("format"))
    with LOCK:
        for index, step in enumerate(steps):
            if step["when"] in last if "when" in step else not structured:
                return steps.pop(index)
    return {"text": '{"title": "Mock session"}' if structured else "ok"}


def output_items(step):
    tag = uuid.uuid4().hex[:12]
    if "text" in step:
        content = [{"type": "output_text", "text": step["text"]}]
        yield {"type": "message", "id": f"msg_{tag}", "role": "assistant", "content": content}
    if "tool" in step:
        call = {"name": step["tool"], "call_id": f"call_{tag}"}
        if "namespace" in step:
            call["namespace"] = step["namespace"]
        if "input" in step:
            yield {"type": "custom_tool_call", **call, "input": step["input"]}
        else:
            yield {"type": "function_call", **call, "arguments": json.dumps(step.get("args", {}))}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def record(self, body):
        with LOCK, open(self.server.log_path, "a", encoding="utf-8") as log:
            log.write(json.dumps({"path": self.path, "body": body}) + "\n")

    def reply(self, status, content_type, text):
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
        self.reply(status, "application/json", json.dumps({"error": {"message": "mock error"}}))

    def do_GET(self):
        self.fail(404)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.record(body)
        if not self.path.split("?")[0].endswith("/responses"):
            return self.fail(404)
        step = take_step(self.server.steps, body)
        time.sleep(step.get("sleep", 0))
        if "status" in step:
            return self.fail(step["status"])
        response = {"id": "resp_" + uuid.uuid4().hex[:12]}
        usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
        events = [{"type": "response.created", "response": response}]
        events += [{"type": "response.output_item.done", "item": i} for i in output_items(step)]
        events.append({"type": "response.completed", "response": {**response, "usage": usage}})
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        return self.reply(200, "text/event-stream", stream)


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
