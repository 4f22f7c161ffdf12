import { once } from "node:events";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { Client, type ClientChannel, type ServerHostKeyAlgorithm } from "ssh2";
import { PermanentError } from "../engine/wait";
import type { SshLogin, SshTarget } from "./target";

const HANDSHAKE_TIMEOUT_MS = 10_000;
const KEEPALIVE_MS = 10_000;
/** The reason with which an SSH server says that a tunnel's far end did not answer. */
const CONNECT_FAILED = 2;

export interface CommandResult {
    /** Undefined when the connection broke first. */
    exitCode: number | undefined;
    stdout: string;
    stderr: string;
}

/** The server did not answer, as opposed to one that answered and refused. */
export class UnreachableError extends Error {}

/** What answered is not the machine whose key is pinned. */
export class WrongHostKeyError extends PermanentError {}

/** One connection per target serves all steps of a run. */
const connections = new Map<string, Promise<Client>>();

export function connect(target: SshTarget): Promise<Client> {
    const key = JSON.stringify(target);
    let connection = connections.get(key);
    if (!connection) {
        const forget = (): boolean => connections.delete(key);
        connection = dial(target);
        connection.then((client) => client.once("close", forget), forget);
        connections.set(key, connection);
    }
    return connection;
}

async function dial({ bastion, ...login }: SshTarget): Promise<Client> {
    const sock = bastion && (await tunnel(bastion, login));
    const [keyType = "", pinnedKey] = login.hostKey.trim().split(/\s+/);
    const client = new Client();
    let impostor = false;
    return new Promise((resolve, reject) => {
        const fail = (reason: string, refused = false): void => {
            const server = `${login.user}@${login.host}:${login.port}`;
            reject(
                impostor
                    ? new WrongHostKeyError(
                          `${server} presented a host key other than the pinned one; nothing was sent`,
                      )
                    : new (refused ? Error : UnreachableError)(`SSH to ${server} failed: ${reason}`),
            );
            client.end();
        };
        client
            .on("ready", () => resolve(client.setNoDelay(true)))
            .on("error", ({ message, level = "" }) => fail(message, /authentication|agent|handshake/.test(level)))
            .on("close", () => fail("the connection closed"))
            .connect({
                sock,
                host: login.host,
                port: login.port,
                username: login.user,
                ...(login.privateKey ? { privateKey: login.privateKey } : { agent: process.env.SSH_AUTH_SOCK }),
                algorithms: { serverHostKey: signatureAlgorithms(keyType) },
                hostVerifier: (key: Buffer) => !(impostor = key.toString("base64") !== pinnedKey),
                readyTimeout: HANDSHAKE_TIMEOUT_MS,
                keepaliveInterval: KEEPALIVE_MS,
            });
    });
}

function signatureAlgorithms(keyType: string): ServerHostKeyAlgorithm[] {
    return keyType === "ssh-rsa" ? ["rsa-sha2-512", "rsa-sha2-256"] : [keyType as ServerHostKeyAlgorithm];
}

async function tunnel(bastion: SshLogin, to: SshLogin): Promise<Duplex> {
    const client = await connect(bastion);
    const failure = `SSH to ${to.host}:${to.port} through ${bastion.host} failed`;
    return new Promise((resolve, reject) => {
        // The bastion itself waits for minutes on an address that drops packets.
        setTimeout(() => reject(new UnreachableError(`${failure}: no answer`)), HANDSHAKE_TIMEOUT_MS).unref();
        client.forwardOut("127.0.0.1", 0, to.host, to.port, (error, channel) => {
            if (!error) return resolve(channel);
            const unreachable = Reflect.get(error, "reason") === CONNECT_FAILED;
            reject(new (unreachable ? UnreachableError : Error)(`${failure}: ${error.message}`));
        });
    });
}

export async function execute(client: Client, command: string, stdin: Buffer): Promise<CommandResult> {
    const channel = await new Promise<ClientChannel>((resolve, reject) =>
        client.exec(command, (error, opened) => (error ? reject(error) : resolve(opened))),
    );
    let stdout = "";
    channel.setEncoding("utf8").on("data", (chunk: string) => (stdout += chunk));
    channel.end(stdin);
    const [[exitCode], stderr] = await Promise.all([once(channel, "close"), text(channel.stderr)]);
    return { exitCode: exitCode ?? undefined, stdout, stderr };
}
