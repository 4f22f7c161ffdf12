/** How to reach and recognise one SSH server. */
export interface SshLogin {
    host: string;
    port: number;
    /** Root, or an account with password-free sudo. */
    user: string;
    privateKey: string;
    /** The only key that the server may present, as in `ssh-ed25519 AAAA…`. */
    hostKey: string;
}

export interface SshTarget extends SshLogin {
    bastion?: SshLogin;
}
