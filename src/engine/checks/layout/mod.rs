//! `layout`: rows, columns or events that are not where they seem to be.

mod columns;
mod events;
mod rows;

use super::{Check, Look};

pub(crate) static CHECK: Check = Check {
    name: "layout",
    help: "Rows, columns or events that are not where they seem to be",
    looks: &[
        Look::Rules(columns::look_at_ranges),
        Look::Input(columns::look_for_lacking),
        Look::Rows(rows::stage),
        Look::Gathered(events::look),
        Look::Order(rows::look_at_sightings),
    ],
};
