//! The synchronous standby. While it is away every commit is visible on the primary at once, which is the worst that
//! Postgres allows, and waits to be acknowledged.

use flagfall_store::{Result, StoreError};
use parking_lot::Mutex;
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};

use super::tables::Tables;
use crate::world::{Sabotage, World};

#[derive(Default)]
pub struct Standby {
    /// What it has, while that is less than the primary has.
    pub behind: Mutex<Option<Tables>>,
    /// Each is told at the end of the absence whether it was promoted. A `watch` would wake them in a random order.
    waiting: Mutex<Vec<oneshot::Sender<bool>>>,
}

impl Standby {
    /// Returns once it has caught up, or has been promoted without what it lacks.
    pub async fn go_away(&self, world: &World, primary: &Mutex<Tables>) {
        let spell = world.roll_spell();
        world.fault(format_args!("the standby is away for {spell:?}"));
        *self.behind.lock() = Some(primary.lock().clone());
        sleep(spell).await;
        let own = self.behind.lock().take().expect("it was away");
        let is_promoted = world.one_in(2);
        if is_promoted {
            world.fault("the primary is lost, and the standby is promoted");
            *primary.lock() = own;
        }
        self.waiting.lock().drain(..).for_each(|commit| commit.send(is_promoted).unwrap_or_default());
    }

    /// For a commit that has just been made.
    pub async fn confirm(&self, world: &World) -> Result<()> {
        if self.behind.lock().is_none() {
            return Ok(());
        }
        let (sender, was_promoted) = oneshot::channel();
        self.waiting.lock().push(sender);
        match timeout(world.roll_spell(), was_promoted).await {
            Ok(Ok(true)) => Err(StoreError::PrimaryLost),
            Ok(_) => Ok(()),
            Err(_) if world.sabotage == Some(Sabotage::NoConfirmation) => Ok(()),
            Err(_) => Err(StoreError::Unconfirmed("the wait was cut short".into())),
        }
    }
}
