"""A server and its clients on one event loop, which runs only while a test waits for it."""

import asyncio

import asyncssh

from engine.app import invite_commands
from tests.support import PATIENCE, Play
from tests.tui.terminals import Terminal
from tui.ssh.server import Server


class Remote(Terminal):
    def __init__(self, hosted, connection, size, term, env):
        super().__init__(size)
        self._hosted, self.connection, self.closed = hosted, connection, False
        terminal = self

        class Session(asyncssh.SSHClientSession):
            def data_received(self, data, datatype):
                terminal.receive(data)

            def connection_lost(self, exc):
                terminal.closed = True

        opening = connection.create_session(
            Session, term_type=term, term_size=size, encoding=None, env=env, window=32_000
        )
        self.channel, _ = hosted.wait(opening)

    def send(self, data):
        self.channel.write(data)
        self.wait(0)

    def wait(self, seconds):
        self._hosted.wait(asyncio.sleep(seconds))

    def resize(self, width, height):
        self.screen.resize(height, width)
        self.channel.change_terminal_size(width, height)
        return self


class Hosted:
    def __init__(self, path):
        self.loop = asyncio.new_event_loop()
        self.play = Play(path)
        self.keys = {}
        self.server = None
        self.start()

    def wait(self, awaitable):
        async def patiently():
            return await asyncio.wait_for(awaitable, PATIENCE)

        return self.loop.run_until_complete(patiently())

    def start(self, port=0):
        self.server = self.wait(Server(self.play.game, "127.0.0.1", port).__aenter__())

    def stop(self):
        server, self.server = self.server, None
        self.wait(server.__aexit__())

    def invite(self, name, gm=False, watch=False):
        self.keys[name] = asyncssh.generate_private_key("ssh-ed25519")
        return invite_commands.invite(
            self.play.game, name, gm, watch, self.keys[name].export_public_key().decode()
        )

    def passphrase_for(self, name):
        return invite_commands.invite(self.play.game, name, False, False, None).split("\n\n")[3].strip()

    def connect(self, name, **options):
        if name not in self.keys and not options:
            self.invite(name)
        options = {"client_keys": [self.keys[name]] if not options else None} | options

        async def connecting():
            port = self.server.port
            return await asyncssh.connect(
                "127.0.0.1", port, username=name, known_hosts=None, agent_path=None, config=None, **options
            )

        return self.wait(connecting())

    def join(self, name, size=(80, 24), term="xterm-256color", env=None):
        return Remote(self, self.connect(name), size, term, env or {}).shows("Roll log")

    def run(self, name, command):
        return self.wait(self.connect(name).run(command))

    def close(self):
        if self.server:
            self.stop()
        for task in asyncio.all_tasks(self.loop):
            task.cancel()
        self.wait(self.loop.shutdown_default_executor())
        self.loop.close()
        self.play.game.close()
