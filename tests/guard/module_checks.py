"""The Python guard by itself, before a stand-in gateway on loopback."""

import asyncio
import json
import threading
import unittest
from dataclasses import dataclass
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from runglass_guard import Guard, NotRun


class Gateway(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        status, body = self.server.answer
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@dataclass
class Receipt:
    amount: Decimal


class GuardChecks(unittest.TestCase):
    def setUp(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Gateway)
        self.server.heard, self.server.answer = [], (200, '{"status": "go", "ticket": "t"}')
        threading.Thread(target=self.server.serve_forever, args=(0.01,)).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        url = f"http://127.0.0.1:{self.server.server_port}/guard"
        self.headers = {"Runglass-Guard-Url": url, "Runglass-Guard-Token": "sample"}
        self.ran = []

    def tools(self, guard):
        @guard
        def pay(tool_call_id, note=None):
            self.ran.append(tool_call_id)
            return Receipt(Decimal("1.10"))

        @guard(name="look", only_reads=True)
        async def look_up(tool_call_id):
            self.ran.append(tool_call_id)
            return float("nan")

        return pay, lambda call_id: asyncio.run(look_up(call_id))

    def test_claims_and_reports_whatever_a_tool_returns(self):
        guard = Guard()
        pay, look = self.tools(guard)
        with guard.serving(self.headers) as added:
            self.assertEqual(pay("a", note=None), Receipt(Decimal("1.10")))
            look("b")
        self.assertEqual(added, {"Runglass-Guarded": "pay, look;read"})
        expected = [
            ("/guard/claim", {"toolCallId": "a", "name": "pay", "input": {"note": None}, "step": None}),
            ("/guard/report", {"ticket": "t", "status": "completed", "output": {"amount": "1.10"}}),
            ("/guard/claim", {"toolCallId": "b", "name": "look", "input": {}, "step": None}),
            ("/guard/report", {"ticket": "t", "status": "completed", "output": "nan"}),
        ]
        self.assertEqual(self.server.heard, expected)

    def test_runs_nothing_without_a_go(self):
        guard = Guard()
        refusals = [(200, json.dumps({"status": status})) for status in ("cancelled", "running", "unknown", "failed")]
        with guard.serving(self.headers):
            for tool in self.tools(guard):
                for self.server.answer in [*refusals, (500, '{"status": "go"}'), (200, "<html>"), (200, "[]")]:
                    self.assertRaises(NotRun, tool, "a")
                self.server.answer = (200, '{"status": "completed", "output": 7}')
                self.assertEqual(tool("a"), 7)
        self.assertEqual(self.ran, [])

    def test_asks_only_a_listed_gateway(self):
        for guard, headers in [(Guard(), {}), (Guard(gateways=["gateway", "192.0.2.0/24"]), self.headers)]:
            with guard.serving(headers):
                for tool in self.tools(guard):
                    self.assertRaises(NotRun, tool, "a")
        self.assertEqual((self.ran, self.server.heard), ([], []))

    def test_refuses_a_generator(self):
        self.assertRaises(TypeError, Guard(), lambda tool_call_id: (yield))


if __name__ == "__main__":
    unittest.main()
