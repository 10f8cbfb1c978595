"""Writes server.conf, for a NATS server with an operator and one account, and ta.creds for a user of it."""
import base64, binascii, json, os, pathlib, subprocess, time

OPERATOR, ACCOUNT, USER, SEED = 14 << 3, 0, 20 << 3, 18 << 3
ED25519_KEY_HEADER = bytes.fromhex("302e020100300506032b657004220420")


def nkey(data):
    return base64.b32encode(data + binascii.crc_hqx(data, 0).to_bytes(2, "little")).decode().rstrip("=")


def url_safe(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Key:
    def __init__(self, kind):
        self.secret = os.urandom(32)
        self.seed = nkey(bytes([SEED | kind >> 5, (kind & 31) << 3]) + self.secret)
        self.name = nkey(bytes([kind]) + self.openssl("pkey -inform DER -in key -pubout -outform DER")[-32:])

    def openssl(self, arguments):
        pathlib.Path("key").write_bytes(ED25519_KEY_HEADER + self.secret)
        return subprocess.check_output(["openssl", *arguments.split()])

    def token(self, subject, **claims):
        body = {"iat": int(time.time()), "iss": self.name, "sub": subject.name, "nats": {"version": 2, **claims}}
        text = ".".join(url_safe(json.dumps(part).encode()) for part in [{"typ": "JWT", "alg": "ed25519-nkey"}, body])
        pathlib.Path("text").write_text(text)
        return f"{text}.{url_safe(self.openssl('pkeyutl -sign -keyform DER -inkey key -rawin -in text'))}"


operator, system, account, user = map(Key, [OPERATOR, ACCOUNT, ACCOUNT, USER])
unlimited = dict.fromkeys(["subs", "data", "payload"], -1)
storage = dict.fromkeys(["conn", "mem_storage", "disk_storage", "streams", "consumer"], -1)
pathlib.Path("server.conf").write_text(f"""
operator: "{operator.token(operator, type="operator")}"
system_account: "{system.name}"
resolver: MEMORY
resolver_preload: {{
  {system.name}: "{operator.token(system, type="account")}"
  {account.name}: "{operator.token(account, type="account", limits=unlimited | storage)}"
}}
""")
parts = {"NATS USER JWT": account.token(user, type="user", **unlimited), "USER NKEY SEED": user.seed}
pathlib.Path("ta.creds").write_text("".join(f"-----BEGIN {kind}-----\n{text}\n------END {kind}------\n\n" for kind, text in parts.items()))
