"""`reckon bot` for tests: `python -m tests.bot.fenced DISCORD_PORT SERVER_PORT [ARGUMENT]...`.

Discord's addresses are replaced by the stand-in's, and the process can reach nothing but these two loopback ports.
"""

import sys

LOOPBACK = "127.0.0.1"


def fence(ports):
    """An audit hook cannot be removed, and Python calls it before every look-up and connection."""

    def hook(event, arguments):
        if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
            allowed = arguments[1] is None or tuple(arguments[1][:2]) in [(LOOPBACK, port) for port in ports]
        else:
            allowed = not event.startswith(("socket.getaddrinfo", "socket.gethostby")) or arguments[0] == LOOPBACK
        if not allowed:
            print(f"FENCE: {event} {arguments}", file=sys.stderr, flush=True)
            raise PermissionError("Only the stand-ins may be reached.")

    sys.addaudithook(hook)


if __name__ == "__main__":
    discord_port, server_port = map(int, sys.argv[1:3])
    fence((discord_port, server_port))

    import discord
    import yarl

    from api.bot import posting
    from api.cli import reckon

    discord.http.Route.BASE = f"http://{LOOPBACK}:{discord_port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{LOOPBACK}:{discord_port}/gateway")
    posting.RETRY = 0.1
    reckon(["bot", *sys.argv[3:]])
