//! Groups of members, such as a class or a team.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Name, Profile};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct GroupList {
    pub groups: Vec<GroupSummary>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct GroupSummary {
    pub name: String,
    pub members: usize,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Group {
    pub name: String,
    /// By the rating that was asked for, the highest first, and those who have not played with it last.
    pub members: Vec<Profile>,
}

/// A group that does not exist yet is made.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct GroupChange {
    #[serde(default)]
    pub add: Vec<Name>,
    #[serde(default)]
    pub remove: Vec<Name>,
}
