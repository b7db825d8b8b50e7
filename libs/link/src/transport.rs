//! A link's two ends, and how to get one.

use async_trait::async_trait;
use futures::{StreamExt, stream::BoxStream};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use crate::{Answers, Requests};

/// How many batches may wait on a link in each direction.
pub(crate) const QUEUED_BATCHES: usize = 64;

/// One end of a link. Batches arrive in order, or the link ends. Dropping it ends the link.
pub struct Duplex<Out, In> {
    pub sender: mpsc::Sender<Out>,
    pub receiver: BoxStream<'static, In>,
}

pub type GatewayEnd = Duplex<Requests, Answers>;
pub type ShardEnd = Duplex<Answers, Requests>;

pub fn duplex() -> (GatewayEnd, ShardEnd) {
    let (requests, requested) = mpsc::channel(QUEUED_BATCHES);
    let (answers, answered) = mpsc::channel(QUEUED_BATCHES);
    (
        Duplex { sender: requests, receiver: ReceiverStream::new(answered).boxed() },
        Duplex { sender: answers, receiver: ReceiverStream::new(requested).boxed() },
    )
}

#[async_trait]
pub trait Dialer: Send + Sync {
    /// The error is for the log.
    async fn dial(&self, address: &str) -> Result<GatewayEnd, String>;
}

/// Reaches the one shard of this process.
pub struct LocalDialer(pub mpsc::Sender<ShardEnd>);

#[async_trait]
impl Dialer for LocalDialer {
    async fn dial(&self, _address: &str) -> Result<GatewayEnd, String> {
        let (ours, theirs) = duplex();
        self.0.send(theirs).await.or(Err("the shard has stopped"))?;
        Ok(ours)
    }
}
