//! Friends and blocks.

use flagfall_api::{Friend, FriendList};
use flagfall_game::PlayerId;

use crate::{
    Account, Result, Store,
    row::Rows,
    sql::{Sql, sql},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// One of the two has blocked the other.
    Blocked,
    Friends,
    Strangers,
}

const EITHER_WAY: &str = "(player_id = ? AND other_id = ?) OR (player_id = ? AND other_id = ?)";

fn part(one: PlayerId, other: PlayerId) -> Sql {
    sql!("DELETE FROM friendships WHERE {EITHER_WAY} RETURNING player_id", one, other, other, one)
}

impl Store {
    pub async fn relation(&self, one: PlayerId, other: PlayerId) -> Result<Relation> {
        let count = async |table: &str| -> Result<usize> {
            Ok(self
                .db
                .read(sql!("SELECT player_id FROM {table} WHERE {EITHER_WAY}", one, other, other, one))
                .await?
                .len())
        };
        Ok(if count("blocks").await? > 0 {
            Relation::Blocked
        } else if count("friendships").await? == 2 {
            Relation::Friends
        } else {
            Relation::Strangers
        })
    }

    /// Asks `other` to be a friend, or accepts if they have asked. Says whether that is new.
    pub async fn befriend(&self, player: PlayerId, other: PlayerId) -> Result<bool> {
        let insert =
            sql!("INSERT INTO friendships VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING player_id", player, other);
        Ok(!self.db.write(insert).await?.is_empty())
    }

    /// Ends a friendship, or a request either way, and says whether there was one.
    pub async fn unfriend(&self, player: PlayerId, other: PlayerId) -> Result<bool> {
        Ok(!self.db.write(part(player, other)).await?.is_empty())
    }

    pub async fn friends(&self, player: PlayerId) -> Result<FriendList> {
        let select = sql!(
            "SELECT accounts.*, ways, (SELECT COUNT(*) FROM presence WHERE player_id = id) AS sockets
             FROM (SELECT other, CAST(SUM(way) AS BIGINT) AS ways FROM (
                 SELECT other_id AS other, 1 AS way FROM friendships WHERE player_id = ?
                 UNION ALL SELECT player_id, 2 FROM friendships WHERE other_id = ?
             ) AS wishes GROUP BY other ORDER BY ways DESC LIMIT 2000) AS others
             JOIN accounts ON id = other ORDER BY folded_name",
            player,
            player
        );
        let mut list = FriendList::default();
        for row in self.db.read(select).await? {
            let player = Account::read(&row)?.player();
            match row.int("ways")? {
                1 => list.outgoing.push(player),
                2 => list.incoming.push(player),
                _ => list.friends.push(Friend { player, online: row.flag("sockets")? }),
            }
        }
        Ok(list)
    }

    /// Also does what [`Self::unfriend`] does, and says the same.
    pub async fn block(&self, player: PlayerId, other: PlayerId) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        transaction.run(sql!("INSERT INTO blocks VALUES (?, ?) ON CONFLICT DO NOTHING", player, other)).await?;
        let parted = transaction.run(part(player, other)).await?;
        transaction.commit().await.map(|()| !parted.is_empty())
    }

    pub async fn unblock(&self, player: PlayerId, other: PlayerId) -> Result<()> {
        self.db.write(sql!("DELETE FROM blocks WHERE player_id = ? AND other_id = ?", player, other)).await.map(drop)
    }

    pub async fn blocked_by(&self, player: PlayerId) -> Result<Vec<Account>> {
        let select = sql!(
            "SELECT accounts.* FROM blocks JOIN accounts ON id = other_id WHERE player_id = ? ORDER BY folded_name",
            player
        );
        self.db.read(select).await?.all(Account::read)
    }
}
