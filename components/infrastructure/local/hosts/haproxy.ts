export const API_PORT = 6443;

export interface Socket {
    address: string;
    port: number;
}

/**
 * A backend that is down is checked ten times a second, since `kubeadm init` waits for the first one. A silent one is
 * dropped in about two seconds, and until then connections move on to another. A slow one is given time, because
 * all hosts share this machine's processors.
 */
export function haproxyConfig(frontend: Socket, backends: { address: string; port?: number }[]): string {
    const servers = backends.map(({ address, port = API_PORT }) => `    server ${address}:${port} ${address}:${port}`);
    return `global
    nbthread 1
    maxconn 2000
    no strict-limits

listen api
    bind ${frontend.address}:${frontend.port}
    mode tcp
    balance leastconn
    timeout connect 250ms
    timeout check 5s
    timeout client 4h
    timeout server 4h
    retries 3
    option redispatch 1
    option httpchk GET /readyz
    http-check expect status 200
    default-server check check-ssl verify none inter 1s fastinter 200ms downinter 100ms rise 1 fall 3 on-marked-down shutdown-sessions
${servers.join("\n")}
`;
}
