import { once } from "node:events";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { runKeeper } from "../../../keeper";
import { inClusterApi } from "../../../kubernetes/in-cluster";
import type { Credentials } from "../api/credentials";
import { Session } from "../api/session";
import { Cluster } from "./cluster";
import { direct } from "./direct";
import { Fleet } from "./fleet";
import { grpcServer } from "./grpc";
import { CLOUD_PROVIDER } from "./protocol";
import { Scaler } from "./scaler";
import { handlersOf } from "./service";
import { CREDENTIALS_FILE, type ScalerSettings, SOCKET } from "./settings";

const PAUSE_MS = { busy: 3000, idle: 15_000 };

const report = (error: Error): void => console.error(error.message);

async function main(): Promise<never> {
    const { owner, tokenMinutes } = JSON.parse(process.env.SCALER ?? "") as ScalerSettings;
    const credentials = JSON.parse(readFileSync(CREDENTIALS_FILE, "utf8")) as Credentials;
    // To exit would keep the pod from being Ready, and so stop a `pulumi up` that has nothing to do with it.
    let session: Session | void;
    while (!(session = await Session.open(credentials, direct(credentials)).catch(report))) await sleep(PAUSE_MS.idle);
    const scaler = new Scaler(new Fleet(session, owner), new Cluster(inClusterApi(), tokenMinutes));

    let pause = new AbortController();
    const server = grpcServer(
        CLOUD_PROVIDER,
        handlersOf(scaler, () => pause.abort()),
    );
    rmSync(SOCKET, { force: true });
    await once(server.listen(SOCKET), "listening");
    // Only the pod has the folder, and the autoscaler's user is not known.
    chmodSync(SOCKET, 0o666);
    void runKeeper(scaler);

    for (;;) {
        pause = new AbortController();
        const isBusy = await scaler.round().then(() => scaler.isBusy, report);
        await sleep(isBusy ? PAUSE_MS.busy : PAUSE_MS.idle, undefined, pause).catch(() => {});
    }
}

// A container's first process ignores the signal unless it has a handler. No moment is a bad one to end.
process.once("SIGTERM", () => process.exit());
void main();
