import os
import pickle
import threading
import time
import traceback
from unittest import TestCase, mock

from channel_context import ChannelClient, ChannelConnectionError, ChannelTimeoutError, HttpError, InvalidReplyError

from .servers import PATIENCE, free_port, mock_server, scripted_server

SECRET = "s3cret-of-this-test"
OK = b"HTTP/1.1 200 OK\r\n"


def stalling(start):
    def answer(handler):
        handler.wfile.write(start)
        handler.rfile.read()
        raise ConnectionError("the client left")

    return answer


def repeating(start, piece, pause):
    def answer(handler):
        handler.wfile.write(start)
        while True:
            handler.wfile.write(piece)
            time.sleep(pause)

    return answer


def read(url, timeout=PATIENCE, **options):
    return ChannelClient(url, SECRET, timeout).get_context("grocer", **options)


class Deadline(TestCase):
    def test_times_out_and_hangs_up_however_the_server_stalls(self):
        stalls = {
            "never answers": stalling(b""),
            "stalls in the body": stalling(OK + b"content-length: 99\r\n\r\n{"),
            "drips a header": repeating(OK + b"x-drip: ", b"x", 0.01),
            "drips the body": repeating(OK + b"\r\n", b" ", 0.01),
        }
        for name, stall in stalls.items():
            with self.subTest(name), mock_server(stall) as server:
                self.assertRaisesRegex(ChannelTimeoutError, "did not answer in 0.5 s", read, server.url, 0.5)
                self.assertTrue(server.hung_up.wait(PATIENCE))

    def test_adds_the_wait_to_the_timeout(self):
        with mock_server(stalling(b"")) as server:
            self.assertRaisesRegex(TimeoutError, "in 0.15 s", read, server.url, 0.05, wait_ms=100)

    def test_covers_name_lookup_and_sends_nothing_once_it_has_passed(self):
        released, closed, connection = threading.Event(), threading.Event(), mock.Mock()
        connection.close.side_effect = closed.set
        with mock.patch("socket.create_connection", lambda *_: released.wait() and connection):
            self.assertRaises(ChannelTimeoutError, read, "http://127.0.0.1", 0.05)
            released.set()
            self.assertTrue(closed.wait(PATIENCE))
        connection.sendall.assert_not_called()


class Failures(TestCase):
    def test_names_the_address_but_never_the_token(self):
        client = ChannelClient(f"http://127.0.0.1:{free_port()}", SECRET)
        with self.assertRaisesRegex(ChannelConnectionError, f"cannot reach {client.base_url} .*refused") as raised:
            client.get_context("grocer")
        self.assertNotIn(SECRET, repr([client, vars(client), traceback.format_exception(raised.exception)]))

    def test_calls_a_broken_reply_a_connection_error(self):
        for reply, words in (
            (b"", "closed before"),
            (OK + b"content-length: 99\r\n\r\n{}", "closed before"),
            (OK + b"transfer-encoding: chunked\r\n\r\n2\r\n{}\r\n", "closed before"),
            (b"-ERR unknown command\r\n", "not HTTP"),
        ):
            with self.subTest(reply), mock_server(lambda handler, reply=reply: handler.wfile.write(reply)) as server:
                self.assertRaisesRegex(ChannelConnectionError, words, read, server.url)

    def test_stops_reading_a_reply_that_has_no_end(self):
        with mock_server(repeating(OK + b"\r\n", bytes(2**20), 0)) as server:
            self.assertRaisesRegex(InvalidReplyError, "over 64 MiB", read, server.url)

    def test_rejects_json_nested_beyond_the_parsers_reach(self):
        with scripted_server({"text": "[" * 500_000}) as server:
            self.assertRaisesRegex(InvalidReplyError, "not JSON", read, server.url)

    def test_gives_retry_after_in_an_error_that_can_cross_processes(self):
        refusal = {"status": 429, "headers": {"retry-after": "3"}, "text": ""}
        with scripted_server(refusal) as server, self.assertRaises(HttpError) as raised:
            read(server.url)
        self.assertEqual(pickle.loads(pickle.dumps(raised.exception)).retry_after, 3)


class Options(TestCase):
    def test_keeps_a_path_as_a_prefix_and_sends_the_trimmed_token(self):
        with scripted_server({"like": "java"}) as server:
            window = ChannelClient(f"{server.url}/ccw/", f"{SECRET}\n", PATIENCE).get_context("a/b")
        self.assertEqual(server.requests[0].path, "/ccw/channel-context/a%2Fb?since=0")
        self.assertEqual(server.requests[0].headers["authorization"], f"Bearer {SECRET}")
        self.assertEqual(window.last_channel_activity.microsecond, 123456)

    def test_ignores_the_environments_proxy(self):
        with scripted_server() as proxy, scripted_server({"like": "ours"}) as server:
            with mock.patch.dict(os.environ, http_proxy=proxy.url, no_proxy=""):
                self.assertEqual(read(server.url).epoch, "a")
            self.assertEqual(proxy.requests, [])

    def test_refuses_a_bad_option_without_quoting_it(self):
        addresses = ("localhost:8080", "", None, "http://127.0.0.1:port", "http://[::1", "http://a b")
        addresses += (f"http://me:{SECRET}@127.0.0.1", f"http://127.0.0.1?token={SECRET}")
        for words, options in (
            *(("must look like", {"base_url": address}) for address in addresses),
            *(("timeout must be", {"timeout": timeout}) for timeout in (0, -1, None, float("nan"), float("inf"))),
            ("printable ASCII", {"token": f"{SECRET}\nmore"}),
        ):
            with self.subTest(options), self.assertRaisesRegex(ValueError, words) as raised:
                ChannelClient(**{"base_url": "http://127.0.0.1", **options})
            self.assertNotIn(SECRET, str(raised.exception))
