//! Report files that other programs wrote.

use super::*;

fn plan(file: &str) -> Result<Plan, Refusal> {
    Sheet::import(file, TournamentId::from_entropy(0), account(0), Moment(1)).map(|(head, _)| head.plan)
}

#[test]
fn an_unknown_tie_break_is_named_and_never_replaced() {
    assert_eq!(plan("001    1\n202 SB,BH").unwrap().tie_breaks, ["SB", "BH"]);
    assert!(plan("001    1\n202 SB,KS").unwrap_err().to_string().starts_with("\"KS\" is not among the tie-breaks"));
}

#[test]
fn a_swiss_that_names_no_total_gets_one_more_round_if_there_can_be_one() {
    let rounds = |played| plan(&format!("{:89}{}", "001    1", "  0000 - U".repeat(played))).unwrap().rounds;
    assert_eq!([3, 99].map(rounds), [Some(4), Some(99)]);
}
