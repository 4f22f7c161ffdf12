/** How an SSH server and this library recognise each other. */
export interface Credentials {
    /** Root, or an account with password-free sudo. */
    user: string;
    /** @default the keys of the SSH agent */
    privateKey?: string;
    /** The only key that the server may present, as in `ssh-ed25519 AAAA…`. */
    hostKey: string;
}

/** How to reach and recognise one SSH server. */
export interface SshLogin extends Credentials {
    host: string;
    port: number;
}

export interface SshTarget extends SshLogin {
    bastion?: SshLogin;
}
