import gzip
import hashlib
import http.server
import threading
from typing import NamedTuple

import pytest

from tests.conftest import run_cli, run_cli_expecting_error

VOTES = b"subject_id,choice\n1,A\n"
GZIPPED_VOTES = gzip.compress(VOTES)
RESPONSE_BODIES = {"/votes": VOTES, "/other": b"other", "/truncated": VOTES[:5], "/encoded": GZIPPED_VOTES}


class LoopbackServer(NamedTuple):
    base_url: str
    requested_paths: list[str]


@pytest.fixture
def server(monkeypatch):
    """Serve RESPONSE_BODIES over HTTP on the loopback interface."""
    requested_paths = []

    class RequestHandler(http.server.BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            requested_paths.append(self.path)
            body = RESPONSE_BODIES.get(self.path, b"")
            content_length = len(VOTES) if self.path == "/truncated" else len(body)
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(content_length))
            if self.path == "/encoded":
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(body)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), RequestHandler) as http_server:
        threading.Thread(target=http_server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield LoopbackServer(f"http://127.0.0.1:{http_server.server_port}", requested_paths)
        http_server.shutdown()


def create_campaign_with_download(create_campaign, url, file_name="votes.csv", pinned_content=VOTES):
    """Create a campaign without votes.csv, whose [downloads] pins `file_name` to the SHA-256 of `pinned_content`."""
    sha256 = hashlib.sha256(pinned_content).hexdigest()
    downloads_toml = f"[downloads]\n'{file_name}' = {{ url = '{url}', sha256 = '{sha256}' }}"
    directory = create_campaign(b"", {1: "A"}, suffix_toml=downloads_toml)
    (directory / "votes.csv").unlink()
    return directory


def test_only_fetch_downloads_and_only_once(create_campaign, server):
    directory = create_campaign_with_download(create_campaign, f"{server.base_url}/votes")
    assert f"Run: zoobench-duck fetch {directory}" in run_cli_expecting_error("compute", directory)
    assert server.requested_paths == []
    run_cli("fetch", directory)
    assert "already here" in run_cli("fetch", directory).stdout
    run_cli("compute", directory)
    assert server.requested_paths == ["/votes"]
    (directory / "votes.csv").write_bytes(VOTES + b"1,B\n")
    actual_hash, pinned_hash = (hashlib.sha256(content).hexdigest() for content in (VOTES + b"1,B\n", VOTES))
    for command in ("compute", "fetch"):
        assert f"SHA-256 {actual_hash}, but [downloads] pins {pinned_hash}" in run_cli_expecting_error(
            command, directory
        )


@pytest.mark.parametrize(
    ("url_path", "expected_message"),
    [("other", "has SHA-256"), ("missing", "HTTP 404"), ("truncated", "cannot download")],
)
def test_failed_download_leaves_no_file(create_campaign, server, url_path, expected_message):
    directory = create_campaign_with_download(create_campaign, f"{server.base_url}/{url_path}")
    assert expected_message in run_cli_expecting_error("fetch", directory)
    assert sorted(path.name for path in directory.iterdir()) == ["campaign.toml", "targets.csv"]


@pytest.mark.parametrize("file_name", ["../votes.csv", "/votes.csv", "a\\..\\..\\b", "C:votes.csv"])
def test_path_traversal_in_file_name_is_rejected(create_campaign, server, file_name):
    directory = create_campaign_with_download(create_campaign, f"{server.base_url}/votes", file_name)
    assert "is not a path inside the campaign directory" in run_cli_expecting_error("fetch", directory)
    assert server.requested_paths == []


@pytest.mark.slow
@pytest.mark.parametrize("pinned_content", [GZIPPED_VOTES, VOTES], ids=["compressed at rest", "compressed in transit"])
def test_pinned_hash_determines_whether_content_encoding_is_decoded(create_campaign, server, pinned_content):
    url = f"{server.base_url}/encoded"
    directory = create_campaign_with_download(create_campaign, url, pinned_content=pinned_content)
    run_cli("fetch", directory)
    assert (directory / "votes.csv").read_bytes() == pinned_content
    run_cli("compute", directory)
