//! A future as a process: it can be frozen, and dropping it kills it.

use std::time::Duration;

use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

pub struct Host {
    freezes: mpsc::UnboundedSender<Duration>,
    pub ended: AbortOnDropHandle<()>,
}

impl Host {
    pub fn start(process: impl Future<Output = ()> + Send + 'static) -> Self {
        let (freezes, mut asked) = mpsc::unbounded_channel();
        let task = tokio::spawn(async move {
            let mut process = std::pin::pin!(process);
            loop {
                tokio::select! {
                    biased;
                    Some(spell) = asked.recv() => tokio::time::sleep(spell).await,
                    () = &mut process => return,
                }
            }
        });
        Self { freezes, ended: AbortOnDropHandle::new(task) }
    }

    /// Returns at once, so that the next fault may find it still frozen.
    pub fn freeze(&self, spell: Duration) {
        self.freezes.send(spell).expect("only a stopped process ends");
    }
}
