import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import * as addresses from "../../components/infrastructure/local/hosts/addresses";
import { claim, release } from "../../components/infrastructure/local/hosts/claims";
import { haproxyConfig } from "../../components/infrastructure/local/hosts/haproxy";
import { hostFolder } from "../../components/infrastructure/local/hosts/records";
import { describeClash } from "../../components/infrastructure/local/hosts/routes";
import { addressIn, overlaps } from "../../components/schema/cidr";

const ranges = (min, max) =>
    fc.tuple(fc.ipV4(), fc.integer({ min, max })).map(([ip, length]) => `${addressIn(`${ip}/${length}`, 0)}/${length}`);
const SEEDED = { seed: 1, numRuns: 30 };

describe("local addresses", () => {
    it("gives every usable address of a range exactly one purpose, and a MAC of its own", () => {
        const property = fc.property(ranges(23, 28), (cidr) => {
            const all = [
                addresses.gatewayOf(cidr),
                addresses.machineAddressOf(cidr),
                ...addresses.backendAddresses(cidr),
                ...addresses.hostAddresses(cidr),
            ];
            assert.equal(all.length, 2 ** (32 - Number(cidr.split("/")[1])) - 2);
            assert.equal(new Set(all.map(addresses.macOf)).size, all.length);
            assert.ok(all.every((address) => addresses.isUsable(cidr, address)));
        });
        fc.assert(property, SEEDED);
    });

    it("keeps hosts off the ends of the range and inside it", () => {
        for (const address of ["10.77.0.0", "10.77.0.255", "10.77.1.1"]) {
            assert.equal(addresses.isUsable("10.77.0.0/24", address), false, address);
        }
    });

    it("cuts the pod range into distinct /24s", () => {
        const property = fc.property(ranges(17, 26), (podCidr) => {
            const parts = [...addresses.podRanges(podCidr)];
            assert.equal(new Set(parts).size, addresses.podRangeCount(podCidr));
            assert.ok(parts.every((part) => part.endsWith(".0/24") && overlaps(part, podCidr)));
        });
        fc.assert(property, SEEDED);
        assert.deepEqual([...addresses.podRanges("10.244.0.0/25")], []);
    });

    it("lists each backend in HAProxy's configuration once, with its port", () => {
        const backends = fc.uniqueArray(fc.record({ address: fc.ipV4(), port: fc.integer({ min: 1, max: 65535 }) }));
        const property = fc.property(backends, (sockets) => {
            const config = haproxyConfig({ address: "10.77.0.1", port: 6443 }, sockets);
            assert.deepEqual(
                [...config.matchAll(/^ +server \S+ (\S+)$/gm)].map(([, target]) => target),
                sockets.map(({ address, port }) => `${address}:${port}`),
            );
        });
        fc.assert(property, SEEDED);
    });

    it("refuses a name that would lead out of its folder", () => {
        for (const name of ["", ".", "..", "a/b"]) {
            assert.throws(() => hostFolder({ network: "lab", name }), /cannot be a name/);
            assert.throws(() => hostFolder({ network: name, name: "a" }), /cannot be a name/);
        }
    });
});

describe("local route clashes", () => {
    it("names the route in the way, and whose it is", () => {
        const clash = (range, link) => describeClash("10.77.0.0/24", [{ range, link }]);
        assert.match(clash("10.0.0.0/8", "tun0"), /this machine's route to 10\.0\.0\.0\/8 on tun0/);
        assert.match(clash("10.77.0.9/32", undefined), /this machine's route to 10\.77\.0\.9\/32: /);
        assert.match(clash("10.77.0.0/24", "pkube0123456789"), /another local cluster's/);
    });

    it("ignores other ranges, and a VPN's half of the internet", () => {
        assert.equal(describeClash("10.77.0.0/24", [{ range: "10.77.1.0/24" }, { range: "0.0.0.0/1" }]), undefined);
    });
});

describe("local claims", () => {
    let folder;
    beforeEach(async () => (folder = await mkdtemp(join(tmpdir(), "claims-"))));
    afterEach(() => rm(folder, { recursive: true }));

    it("gives nothing out twice, however many ask at once", async () => {
        const pool = [...addresses.podRanges("10.244.0.0/20")];
        const taken = await Promise.all(Array.from({ length: 18 }, (_, index) => claim(folder, `host${index}`, pool)));
        assert.deepEqual(taken.filter(Boolean).sort(), pool.toSorted());
    });

    it("frees only what the owner held", async () => {
        const pool = ["10.77.0.10", "10.77.0.11"];
        await claim(folder, "first", pool);
        await claim(folder, "second", pool);
        await release(folder, "second");
        assert.equal(await claim(folder, "third", pool), "10.77.0.11");
        assert.equal(await claim(folder, "fourth", pool), undefined);
    });
});
