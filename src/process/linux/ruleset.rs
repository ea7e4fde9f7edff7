//! Landlock rulesets: which files a program can reach, built once and used for many runs.

use std::ffi::CString;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope,
};

use super::wire::{self, RunOrder};
use crate::error::{Error, Result};

/// From this ABI on, Landlock itself confines signals.
pub const SCOPED_ABI: u8 = 6;

/// Enough for the programs that `judge stress` runs in turn.
const KEPT: usize = 4;

/// Each run adds a rule for its own `/proc` entry, so a ruleset is replaced before it grows slow.
const MOST_USES: u32 = 24;

pub struct Rulesets {
    abi: ABI,
    recent: Vec<Built>,
}

struct Built {
    readable: Vec<u8>,
    workdir: Option<CString>,
    ruleset: OwnedFd,
    uses: u32,
}

impl Rulesets {
    pub fn new(abi: u8) -> Self {
        Self { abi: ABI::from(i32::from(abi.min(SCOPED_ABI))), recent: Vec::new() }
    }

    pub fn get(&mut self, order: &RunOrder, scratch: &Path) -> Result<BorrowedFd<'_>> {
        let fits =
            |built: &Built| built.readable == order.readable && built.workdir == order.workdir;
        let found = self.recent.iter().position(fits).map(|index| self.recent.remove(index));
        let mut built = match found.filter(|built| built.uses < MOST_USES) {
            Some(built) => built,
            None => {
                let ruleset = self.build(order, scratch)?;
                Built {
                    readable: order.readable.clone(),
                    workdir: order.workdir.clone(),
                    ruleset,
                    uses: 0,
                }
            }
        };
        built.uses += 1;
        self.recent.truncate(KEPT - 1);
        self.recent.insert(0, built);
        Ok(self.recent[0].ruleset.as_fd())
    }

    fn build(&self, order: &RunOrder, scratch: &Path) -> Result<OwnedFd> {
        let abi = self.abi;
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
        if !AccessNet::from_all(abi).is_empty() {
            ruleset = ruleset.handle_access(AccessNet::from_all(abi))?;
        }
        if !Scope::from_all(abi).is_empty() {
            ruleset = ruleset.scope(Scope::from_all(abi))?;
        }
        let mut ruleset = ruleset.create()?;

        let own = AccessFs::from_all(abi) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let workdir = order.workdir.as_ref().map(|dir| wire::path(dir.as_bytes()));
        let mut grants: Vec<_> = wire::split_paths(&order.readable)
            .map(|path| (path, AccessFs::from_read(abi)))
            .collect();
        grants.push((scratch, own));
        grants.extend(workdir.map(|path| (path, own)));
        grants.push((Path::new("/dev/null"), AccessFs::ReadFile | AccessFs::WriteFile));
        for (path, access) in grants {
            // Not every system has every path.
            if let Ok(file) = PathFd::new(path) {
                ruleset = ruleset.add_rule(PathBeneath::new(file, access))?;
            }
        }
        Option::from(ruleset).ok_or_else(|| Error::new("the kernel made no ruleset"))
    }
}
