//! What is stored about a player besides their account, for their own pages, for staff and for their export.

use std::collections::HashMap;

use flagfall_game::{GameId, Moment, PlayerId};
use flagfall_model::{Report, StaffRole};

use super::{
    handle::Directory,
    identities::Identity,
    reports::{REPORT, read_report},
};
use crate::sql::{Result, Rows, Value, sql};

#[derive(Debug, Clone, Default)]
pub struct Particulars {
    pub roles: Vec<StaffRole>,
    pub groups: Vec<String>,
    /// Those that have not been dismissed, oldest first.
    pub warnings: Vec<(Moment, String)>,
    pub has_password: bool,
    pub has_identity: bool,
    pub has_second_factor: bool,
    /// With whether moves are mailed to it.
    pub address: Option<(String, bool)>,
    pub banned_until: Option<Moment>,
    pub muted_until: Option<Moment>,
    pub former_names: Vec<String>,
}

/// What only an export needs.
pub struct Traces {
    pub identities: Vec<Identity>,
    pub notes: Vec<(GameId, String)>,
    pub tournaments: Vec<String>,
    pub challenges: Vec<String>,
    pub reports: Vec<Report>,
    pub puzzles: Vec<(String, Moment, bool)>,
    pub examined_games: Vec<String>,
    pub warnings: Vec<(Moment, String)>,
}

impl Directory {
    pub async fn particulars(&self, player: PlayerId) -> Result<Particulars> {
        Ok(self.all_particulars(&[player]).await?.remove(&player).unwrap_or_default())
    }

    /// Of up to 1,000 players. One who has none is left out.
    pub async fn all_particulars(&self, players: &[PlayerId]) -> Result<HashMap<PlayerId, Particulars>> {
        let select = sql!(
            "WITH wanted AS (SELECT id AS player_id, password_hash FROM players WHERE id IN ?)
             SELECT player_id, 'warning' AS what, text, at AS number FROM wanted JOIN warnings USING (player_id) WHERE dismissed = 0
             UNION SELECT player_id, 'role', role, 0 FROM wanted JOIN roles USING (player_id)
             UNION SELECT player_id, 'group', name, 0 FROM wanted JOIN memberships USING (player_id) JOIN member_groups ON id = group_id
             UNION SELECT player_id, 'password', '', 0 FROM wanted WHERE password_hash IS NOT NULL
             UNION SELECT player_id, 'identity', '', 0 FROM wanted JOIN identities USING (player_id)
             UNION SELECT player_id, 'factor', '', 0 FROM wanted JOIN second_factors USING (player_id) WHERE used_step IS NOT NULL
             UNION SELECT player_id, 'address', address, notify FROM wanted JOIN addresses USING (player_id)
             UNION SELECT player_id, kind, '', ends_at FROM wanted JOIN sanctions USING (player_id)
             UNION SELECT player_id, 'name', name, 0 FROM wanted JOIN former_names USING (player_id)
             ORDER BY number, text",
            Value::list(players)
        );
        let mut all = HashMap::<PlayerId, Particulars>::new();
        for row in self.db.read(select).await? {
            let theirs = all.entry(row.parse("player_id")?).or_default();
            let text: String = row.get("text")?;
            match row.get("what")? {
                "warning" => theirs.warnings.push((row.moment("number")?, text)),
                "role" => theirs.roles.extend(text.parse::<StaffRole>()),
                "group" => theirs.groups.push(text),
                "password" => theirs.has_password = true,
                "identity" => theirs.has_identity = true,
                "factor" => theirs.has_second_factor = true,
                "address" => theirs.address = Some((text, row.flag("number")?)),
                "ban" => theirs.banned_until = Some(row.moment("number")?),
                "mute" => theirs.muted_until = Some(row.moment("number")?),
                "name" => theirs.former_names.push(text),
                _ => {}
            }
        }
        Ok(all)
    }

    pub async fn traces(&self, player: PlayerId) -> Result<Traces> {
        let read = |select| self.db.read(select);
        let identities = read(sql!("SELECT issuer, subject FROM identities WHERE player_id = ?", player)).await?;
        let notes = read(sql!("SELECT game_id, text FROM notes WHERE player_id = ?", player)).await?;
        let warnings = read(sql!("SELECT at, text FROM warnings WHERE player_id = ? ORDER BY at", player)).await?;
        let tournaments = sql!(
            "SELECT id FROM tournaments WHERE arbiter_id = ? UNION SELECT tournament_id FROM entrants WHERE player_id = ?",
            player,
            player
        );
        let challenges = sql!("SELECT id FROM challenges WHERE challenger_id = ? OR opponent_id = ?", player, player);
        let own = "(game_id, color) IN (SELECT id, CASE white_id WHEN player_id THEN 'white' ELSE 'black' END
            FROM seats JOIN games ON id = game_id WHERE player_id = ?)";
        let reports = sql!(
            "SELECT {REPORT} FROM reports WHERE {own} UNION ALL SELECT {REPORT} FROM earlier_reports WHERE {own} ORDER BY at",
            player,
            player
        );
        let puzzles =
            read(sql!("SELECT puzzle_id, at, solved FROM puzzle_attempts WHERE player_id = ? ORDER BY at", player))
                .await?;
        let examined = ["analyses", "incidents", "focus_losses"]
            .map(|table| format!("SELECT game_id FROM {table} WHERE player_id = ?"));
        let examined = examined.join(" UNION ");
        Ok(Traces {
            puzzles: puzzles.all(|row| Ok((row.get("puzzle_id")?, row.moment("at")?, row.flag("solved")?)))?,
            examined_games: read(sql!("{examined}", player, player, player)).await?.column("game_id")?,
            identities: identities
                .all(|row| Ok(Identity { issuer: row.get("issuer")?, subject: row.get("subject")? }))?,
            notes: notes.all(|row| Ok((row.parse("game_id")?, row.get("text")?)))?,
            tournaments: read(tournaments).await?.column("id")?,
            challenges: read(challenges).await?.column("id")?,
            reports: read(reports).await?.all(read_report)?,
            warnings: warnings.all(|row| Ok((row.moment("at")?, row.get("text")?)))?,
        })
    }
}
