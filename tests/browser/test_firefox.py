"""What Firefox does otherwise than Chromium. Playwright cannot drive a stock one, so a page reports what it finds."""

import json
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue

import psutil
import pytest
from sites import page

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PROBE = """<iframe src="/a/" width="1000" height="600"></iframe><iframe src="/map/?q=snel"></iframe><script>
onload = async () => {
  const [lesson, map] = [frames[0].document, frames[1].document];
  while (!map.querySelector("[role=option]")) await new Promise((resume) => setTimeout(resume, 50));
  const tops = [...lesson.querySelectorAll("math.chain > *")].map((part) => part.getBoundingClientRect().top);
  const found = { parts: tops.length, drop: tops.at(-1) - tops[0], match: map.querySelector("[role=option]").pathname };
  fetch("/", { method: "POST", body: JSON.stringify(found) });
};
</script>"""


class Host(SimpleHTTPRequestHandler):
    """It is Firefox's proxy too, so that whatever Firefox asks of other hosts ends here."""

    def do_POST(self):
        if self.path == "/":
            self.server.reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not on PATH")
def test_a_formula_that_fits_stays_on_one_line_and_the_search_works(site, tmp_path):
    out = site({"a.md": page("$$a+b+c+d+e+f = g+h+i+j+k+l = m+n+o+p+q+r$$", title="Snell's law")}).build().out
    (out / "probe.html").write_text(PROBE)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=out)) as server:
        server.reports, port = Queue(), server.server_port
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        settings = {"proxy.type": 1, "proxy.failover_direct": False, "proxy.allow_bypass": False, "dns.disabled": True}
        for scheme in ("http", "ssl"):
            settings |= {f"proxy.{scheme}": "127.0.0.1", f"proxy.{scheme}_port": port}
        lines = (f'user_pref("network.{name}", {json.dumps(value)});\n' for name, value in settings.items())
        (tmp_path / "user.js").write_text("".join(lines))
        command = [FIREFOX, "--headless", "--no-remote", "--profile", tmp_path, f"http://127.0.0.1:{port}/probe.html"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as firefox:
            try:
                found = server.reports.get(timeout=90)
            finally:
                children = psutil.Process(firefox.pid).children(recursive=True)
                firefox.terminate()
                psutil.wait_procs(children, timeout=10)
                server.shutdown()
    assert (found["parts"], found["match"]) == (3, "/a/")
    assert abs(found["drop"]) < 10
