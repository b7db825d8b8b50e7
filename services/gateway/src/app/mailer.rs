//! The way to the mail server.

use lettre::{AsyncSmtpTransport, Tokio1Executor, message::Mailbox};
use tokio::sync::Notify;

pub struct Mailer {
    pub(super) transport: AsyncSmtpTransport<Tokio1Executor>,
    pub(super) from: Mailbox,
    pub(super) queued: Notify,
}

impl Mailer {
    /// The error says which flag to correct, and never repeats the URL, which may hold a password.
    pub fn new(smtp_url: &str, from: &str) -> Result<Self, &'static str> {
        let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(smtp_url.trim())
            .or(Err("--smtp-url is not valid: write smtps://USER:PASSWORD@HOST, or smtp://HOST:587?tls=required"))?;
        let from = from.trim().parse().or(Err("--mail-from is not valid: write Chess Club <chess@example.org>"))?;
        Ok(Self { transport: transport.build(), from, queued: Notify::new() })
    }

    pub(super) fn wake(&self) {
        self.queued.notify_one();
    }
}
