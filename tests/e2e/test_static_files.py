"""The dashboard's files, from a copy of the install to which the test adds some."""

import gzip
import shutil

from harness import User
from web_client import send, status


def test_the_whole_folder_is_served_with_twins_and_tags(scratch, prefix):
    user = User(scratch, shutil.copytree(prefix, scratch / "prefix", symlinks=True))
    web = user.prefix / "share/odh/web"

    def get(path, **headers):
        with send(server, path, {k.replace("_", "-"): v for k, v in headers.items()}) as response:
            return response.status, response.headers, response.read()

    try:
        server = user.serve()
        assert status(server, "/parts/late-A1.js") == 401
        user.write(web / "parts/late-A1.js", "one")
        (web / "parts/late-A1.js.gz").write_bytes(gzip.compress(b"one"))
        _, packed, body = get("/parts/late-A1.js", Accept_Encoding="br, gzip;q=0.5")
        assert (packed["Content-Encoding"], gzip.decompress(body)) == ("gzip", b"one")
        _, plain, body = get("/parts/late-A1.js", Accept_Encoding="gzip;q=0")
        assert (plain["Content-Encoding"], body) == (None, b"one")
        assert plain["Content-Type"].startswith("text/javascript")
        assert plain["ETag"] != packed["ETag"] and plain["Vary"] == "Accept-Encoding"

        assert get("/parts/late-A1.js", If_None_Match=plain["ETag"])[::2] == (304, b"")
        user.write(web / "parts/late-A1.js", "second")
        assert get("/parts/late-A1.js", If_None_Match=plain["ETag"])[::2] == (200, b"second")
        tag = get("/")[1]["ETag"]
        assert get("/", If_None_Match=tag)[0] == 304
        assert get("/?token=wrong", If_None_Match=tag)[0] == 401

        for name in (".hidden.js", "notes.md"):
            user.write(web / name)
        for path in ("/.hidden.js", "/notes.md", "/parts"):
            assert status(server, path) == 401
        assert status(server, "/../openapi.json") == 400
    finally:
        user.close()
