//! The games that wait for an analyst. A game joins them only once it is settled, and so once its end is public.

use flagfall_game::{GameId, Moment, PlayerId};

use super::{audit::NewAuditEntry, handle::Directory};
use crate::sql::{NOW, Result, Rows, Sql, Transaction, Value, sql, stage::SETTLED};

/// How many of each priority may wait. So a site with few analysts or none gets a sample, and no backlog.
const MAX_OF_EVENTS: usize = 20_000;
const MAX_SAMPLED: usize = 1_000;
const GAMES_OF_A_SUSPECT: usize = 20;

/// Of `games`. Only standard chess between real players is analysed.
const FITS: &str = "listed = 1 AND status <> 'aborted'
    AND NOT EXISTS (SELECT 1 FROM game_options WHERE game_id = games.id AND variant <> 'standard')";

#[derive(Debug, Clone, Copy)]
pub struct Job {
    pub game: GameId,
    /// With this one.
    pub tries: u32,
}

/// Queues the games that meet a condition, or moves them forward.
fn queue(priority: u8, which: Sql) -> Sql {
    let text = format!(
        "INSERT INTO analysis_jobs (game_id, priority, due_at, tries) SELECT id, {priority}, {NOW}, 0 FROM games
         WHERE {} AND {FITS} AND NOT EXISTS (SELECT 1 FROM analyses WHERE game_id = games.id) ORDER BY id
         ON CONFLICT (game_id) DO UPDATE SET priority = excluded.priority WHERE analysis_jobs.priority > excluded.priority",
        which.text
    );
    Sql { text, values: which.values }
}

pub(crate) async fn queue_settled(transaction: &mut Transaction, games: &[GameId]) -> Result<()> {
    if games.is_empty() {
        return Ok(());
    }
    let has_room = |priority, most| {
        format!("NOT EXISTS (SELECT 1 FROM analysis_jobs WHERE priority = {priority} LIMIT 1 OFFSET {most})")
    };
    let conditions = [
        (0, "EXISTS (SELECT 1 FROM reports WHERE game_id = games.id)".into()),
        (1, format!("tag IS NOT NULL AND {}", has_room(1, MAX_OF_EVENTS))),
        (2, format!("tag IS NULL AND {}", has_room(2, MAX_SAMPLED))),
    ];
    for (priority, condition) in conditions {
        transaction.run(queue(priority, sql!("id IN ? AND {condition}", Value::list(games)))).await?;
    }
    Ok(())
}

/// One game says little, so their latest go with it.
pub(super) fn queue_suspect(player: PlayerId) -> Sql {
    let latest =
        format!("SELECT game_id FROM seats WHERE player_id = ? ORDER BY created_at DESC LIMIT {GAMES_OF_A_SUSPECT}");
    queue(0, sql!("id IN ({latest}) AND stage >= {SETTLED}", player))
}

pub(super) fn queue_reported(game: GameId) -> Sql {
    queue(0, sql!("id = ? AND stage >= {SETTLED}", game))
}

impl Directory {
    pub async fn ask_for_analysis(&self, player: PlayerId, audit: NewAuditEntry) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        transaction.run(queue_suspect(player)).await?;
        transaction.commit_with(Some(audit)).await
    }

    /// The most urgent, which no other analyst gets until then.
    pub async fn lease_job(&self, now: Moment, until: Moment) -> Result<Option<Job>> {
        let next = "SELECT game_id FROM analysis_jobs WHERE due_at <= ? ORDER BY priority, due_at LIMIT 1";
        if self.db.read(sql!("{next}", now)).await?.is_empty() {
            return Ok(None);
        }
        let lease = sql!(
            "UPDATE analysis_jobs SET due_at = ?, tries = tries + 1 WHERE game_id = ({next} FOR UPDATE SKIP LOCKED)
             RETURNING game_id, tries",
            until,
            now
        );
        self.db.write(lease).await?.one(|row| Ok(Job { game: row.parse("game_id")?, tries: row.int("tries")? }))
    }

    /// Renews a lease, or says when a failed job is to be tried again.
    pub async fn hold_job(&self, job: Job, until: Moment) -> Result<()> {
        let update =
            sql!("UPDATE analysis_jobs SET due_at = ? WHERE game_id = ? AND tries = ?", until, job.game, job.tries);
        self.db.write(update).await.map(drop)
    }

    /// For a job that was not its own failure's cause: this try does not count.
    pub async fn return_job(&self, job: Job, due_at: Moment) -> Result<()> {
        let update = "UPDATE analysis_jobs SET due_at = ?, tries = tries - 1 WHERE game_id = ? AND tries = ?";
        self.db.write(sql!("{update}", due_at, job.game, job.tries)).await.map(drop)
    }

    pub async fn drop_job(&self, job: Job) -> Result<()> {
        self.db.write(sql!("DELETE FROM analysis_jobs WHERE game_id = ?", job.game)).await.map(drop)
    }

    /// Of this player's games and this event's, where those are given.
    pub async fn waiting_jobs(&self, player: Option<PlayerId>, tag: Option<&str>) -> Result<usize> {
        let select = sql!(
            "SELECT COUNT(*) AS count FROM analysis_jobs JOIN games ON id = game_id
             WHERE (? = 1 OR ? IN (white_id, black_id)) AND (? = 1 OR tag = ?)",
            player.is_none(),
            player,
            tag.is_none(),
            tag
        );
        self.db.read(select).await?.count()
    }
}
