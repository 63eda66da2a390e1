from click.testing import CliRunner

from api.cli import reckon
from tests.support.http import SECRET, Site


def test_the_host_lists_hides_and_purges_from_the_command_line_while_serving(tmp_path, database_url):
    def run(*arguments, typed=None):
        environ = {"RECKON_DATABASE_URL": database_url, "RECKON_SECRET": SECRET}
        command = ["campaigns", *arguments, "--data", str(tmp_path)]
        return CliRunner().invoke(reckon, command, typed, environ, catch_exceptions=False)

    with Site(tmp_path, database_url=database_url) as site:
        moderator = site.campaign(name="Ödland")
        run("offline", moderator.id)
        assert moderator.send("GET", "").status_code == 404
        id, state, size, name = run("list").stdout.split()
        run("online", moderator.id)
        assert (id, state, int(size), name) == (moderator.id, "offline", moderator.get()["size"], "Ödland")

        assert run("purge", moderator.id, typed="n\n").exit_code == 1
        assert moderator.get()["id"] == moderator.id
        assert run("purge", moderator.id, typed="y\n").exit_code == 0
        assert (moderator.send("GET", "").status_code, run("list").stdout) == (404, "")
        assert "no such campaign" in run("offline", moderator.id).stderr
