//! A process's watch on its database: waiting for it at the start, and following its clock and its health after that.

use std::time::Duration;

use flagfall_store::{Cell, Cells, Clock, Database, Reading, Standby, StoreError, Watcher};
use flagfall_telemetry::Condition;
use tokio::time::sleep;

const LOOK_EVERY: Duration = Duration::from_millis(500);
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(200);

/// A process's databases.
pub struct Databases {
    pub directory: Database,
    /// The name of its cell, and that cell's database unless it is the first.
    pub cell: Option<String>,
    pub further: Option<Database>,
}

impl Databases {
    /// The one that has this cell's games, and whose clock the process follows.
    pub fn own(&self) -> &Database {
        self.further.as_ref().unwrap_or(&self.directory)
    }
}

/// Fails only for databases that this process must not use. A further cell does not wait for the directory.
pub async fn wait(databases: &Databases, condition: &Condition) -> Result<(Cells, Clock), StoreError> {
    let mut said = String::new();
    loop {
        let start = async {
            databases.own().check().await?;
            let cells =
                Cells::join(&databases.directory, databases.cell.as_deref(), databases.further.as_ref()).await?;
            Ok((cells, Clock::start(&Cell::on(databases.own())).await?))
        };
        match start.await {
            Ok(started) => {
                condition.met();
                return Ok(started);
            }
            Err(error @ (StoreError::LaterFormat { .. } | StoreError::Misfit(_))) => return Err(error),
            Err(error) => {
                if std::mem::replace(&mut said, error.to_string()) != said {
                    tracing::warn!("waiting for the database: {error}");
                }
                condition.unmet(error);
            }
        }
        sleep(LOOK_AGAIN_AFTER).await;
    }
}

/// It never returns.
pub async fn watch(mut watcher: Watcher, cells: Cells, clock: Clock, condition: Condition) {
    let mut said = None;
    loop {
        let reading = watcher.look().await;
        cells.note_own(reading.as_ref(), &clock);
        let trouble = reading.and_then(|reading| follow(reading, &clock)).err();
        metrics::gauge!("flagfall_database_up").set(u8::from(trouble.is_none()));
        match &trouble {
            None => condition.met(),
            Some(error @ StoreError::LaterFormat { .. }) => {
                tracing::error!("{error}");
                std::process::exit(1);
            }
            Some(error) => condition.falter(error),
        }
        if std::mem::replace(&mut said, trouble.map(|error| error.to_string())) != said {
            match &said {
                Some(error) => tracing::warn!("waiting for the database: {error}"),
                None => tracing::info!("the database is back"),
            }
        }
        sleep(if said.is_some() { LOOK_AGAIN_AFTER } else { LOOK_EVERY }).await;
    }
}

fn follow(reading: Reading, clock: &Clock) -> Result<(), StoreError> {
    clock.observe(reading.asked, reading.now).unwrap_or_else(|jump| {
        tracing::warn!("{jump}");
        clock.follow(jump);
    });
    let Some(standby) = reading.standby else { return Ok(()) };
    metrics::gauge!("flagfall_database_synchronous").set(u8::from(standby != Standby::None));
    if standby == Standby::Away { Err(StoreError::StandbyAway) } else { Ok(()) }
}
