"""An OpenAI-compatible server on loopback whose replies a test scripts."""

import json
import math
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RATE_LIMIT = (429, {"error": {"message": "Slow down.", "code": "rate_limit_exceeded"}})


def tokens(*spelt):
    """Log-probabilities: for each token, a dict of alternatives that opens with the one drawn."""
    tops = [[{"token": t, "logprob": math.log(p), "bytes": []} for t, p in one.items()] for one in spelt]
    return [top[0] | {"top_logprobs": top} for top in tops]


def completion(content, finish_reason="stop", logprobs=None, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
        "logprobs": logprobs,
    }
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    envelope = {"id": "c", "object": "chat.completion", "created": 0, "model": "served", "usage": usage}
    return 200, envelope | {"choices": [choice]}


@contextmanager
def scripted_server(respond):
    """Yield the base URL of a server that answers with `respond(request)`, a status and a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            status, body = respond(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            payload = json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(payload)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(payload)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
