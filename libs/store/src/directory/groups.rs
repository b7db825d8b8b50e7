//! Groups of members. A group is known by its name, in any letter case.

use flagfall_game::PlayerId;
use flagfall_model::{Label, folded};

use super::{audit::NewAuditEntry, handle::Directory};
use crate::sql::{MAX_ROWS, Result, Rows, Transaction, Value, check_room, sql, values};

const MAX_GROUPS: usize = 1_000;
const MAX_MEMBERS: usize = 1_000;
const MAX_GROUPS_A_MEMBER: usize = 50;

/// Makes the group if it is new.
pub(super) async fn add(transaction: &mut Transaction, group: &Label, players: &[PlayerId]) -> Result<()> {
    let id = folded(group.as_str());
    let others = sql!("SELECT COUNT(*) AS count FROM member_groups WHERE id <> ?", &*id);
    check_room(transaction.run(others).await?.count()?, MAX_GROUPS, "groups on a site")?;
    // The update locks it.
    let make =
        "INSERT INTO member_groups (id, name) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET name = member_groups.name";
    transaction.run(sql!("{make}", &*id, group.as_str())).await?;
    for some in players.chunks(MAX_ROWS) {
        let rows = Value::rows(some.iter().map(|&player| values![&*id, player]));
        transaction
            .run(sql!("INSERT INTO memberships (group_id, player_id) VALUES ? ON CONFLICT DO NOTHING", rows))
            .await?;
        let most = sql!(
            "SELECT COUNT(*) AS count FROM memberships WHERE player_id IN ? GROUP BY player_id ORDER BY count DESC LIMIT 1",
            Value::list(some)
        );
        check_room(
            transaction.run(most).await?.count()?.saturating_sub(1),
            MAX_GROUPS_A_MEMBER,
            "groups for one member",
        )?;
    }
    let size =
        transaction.run(sql!("SELECT COUNT(*) AS count FROM memberships WHERE group_id = ?", id)).await?.count()?;
    check_room(size.saturating_sub(1), MAX_MEMBERS, "members in a group")
}

impl Directory {
    /// Each with how many members it has, by name.
    pub async fn groups(&self) -> Result<Vec<(String, usize)>> {
        let select = sql!(
            "SELECT name, (SELECT COUNT(*) FROM memberships WHERE group_id = id) AS count FROM member_groups ORDER BY id"
        );
        self.db.read(select).await?.all(|row| Ok((row.get("name")?, row.int("count")?)))
    }

    /// Its name as it was first spelled, and its members by name.
    pub async fn group(&self, name: &str) -> Result<Option<(String, Vec<PlayerId>)>> {
        let select = sql!(
            "SELECT member_groups.name, player_id FROM member_groups LEFT JOIN memberships ON group_id = member_groups.id
             LEFT JOIN players ON players.id = player_id WHERE member_groups.id = ? ORDER BY folded_name",
            folded(name)
        );
        let rows = self.db.read(select).await?;
        let members = rows.all(|row| row.maybe_parse("player_id"))?.into_iter().flatten().collect();
        Ok(rows.first().map(|row| row.get("name")).transpose()?.map(|name| (name, members)))
    }

    pub async fn is_in_group(&self, player: PlayerId, group: &str) -> Result<bool> {
        let select =
            sql!("SELECT group_id FROM memberships WHERE group_id = ? AND player_id = ?", folded(group), player);
        Ok(!self.db.read(select).await?.is_empty())
    }

    pub async fn change_group(
        &self,
        group: &Label,
        new: &[PlayerId],
        gone: &[PlayerId],
        audit: NewAuditEntry,
    ) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        let remove = "DELETE FROM memberships WHERE group_id = ? AND player_id IN ?";
        transaction.run(sql!("{remove}", folded(group.as_str()), Value::list(gone))).await?;
        add(&mut transaction, group, new).await?;
        transaction.commit_with(Some(audit)).await
    }

    /// Says whether there was such a group.
    pub async fn delete_group(&self, group: &Label, audit: NewAuditEntry) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        let delete = sql!("DELETE FROM member_groups WHERE id = ? RETURNING id", folded(group.as_str()));
        let existed = !transaction.run(delete).await?.is_empty();
        transaction.commit_with(existed.then_some(audit)).await.map(|()| existed)
    }
}
