"""A small client of the language server, for tests and benchmarks."""
import json
import re
import subprocess
from pathlib import Path
from typing import Any

Json = Any


class Editor:
    def __init__(self, *command: str):
        self.server = subprocess.Popen([*command, "--lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask("initialize", {"rootUri": None, "capabilities": {}})

    def send_bytes(self, body: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def send(self, **message: Json) -> None:
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def receive(self) -> Json:
        assert self.server.stdout
        header = self.server.stdout.readline() + self.server.stdout.readline()
        if not header:
            raise EOFError(f"the server has ended with status {self.server.wait()}")
        return json.loads(self.server.stdout.read(int(header.split()[1])))

    def next_with(self, key: str) -> Json:
        while key not in (message := self.receive()):
            pass
        return message

    def ask(self, method: str, parameters: Json) -> Json:
        """Gives the whole response."""
        self.send(id=1, method=method, params=parameters)
        return self.next_with("id")

    def ask_at(self, method: str, file: Path, line: int, column: int) -> Json:
        place = {"textDocument": {"uri": file.as_uri()}, "position": {"line": line, "character": column}}
        return self.ask(f"textDocument/{method}", place)["result"]

    def edit(self, file: Path, text: str, opens: bool = False) -> Json:
        """Gives the file's diagnostics, once they have come."""
        document = {"uri": file.as_uri(), "text": text}
        change: Json = {"textDocument": document} if opens else {"textDocument": document, "contentChanges": [{"text": text}]}
        self.send(method="textDocument/didOpen" if opens else "textDocument/didChange", params=change)
        while (sent := self.next_with("params")["params"])["uri"] != file.as_uri():
            pass
        return sent["diagnostics"]

    def megabytes(self) -> float:
        return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.server.pid}/status").read_text())[0]) / 1000

    def close(self) -> int:
        self.ask("shutdown", None)
        self.send(method="exit")
        return self.server.wait()
