//! Which engine a world is asked to run on.

use super::{Rule, Table, Topology};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineChoice {
    /// Whichever is faster at the time.
    #[default]
    Auto,
    Gpu,
    HashLife,
}

impl EngineChoice {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Gpu, Self::HashLife];

    pub fn name(self) -> &'static str {
        ["auto", "gpu", "hashlife"][self as usize]
    }
}

impl std::str::FromStr for EngineChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        super::soup::choose("engine", text, &Self::ALL, Self::name)
    }
}

/// The table that HashLife would step such a world with, or why it cannot.
pub fn hashlife_table(rule: &Rule, topology: Topology, has_rows: bool) -> Result<Table, String> {
    match rule {
        _ if topology != Topology::Plane => Err("HashLife runs only on the open plane, and this grid is finite".into()),
        Rule::Local(local) => Ok(local.table),
        Rule::Elementary(number) if !has_rows => Ok(Table::elementary(*number)),
        _ => Err(format!("HashLife runs only 3x3 rules, and {rule} is not one")),
    }
}
