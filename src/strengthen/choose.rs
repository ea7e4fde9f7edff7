//! Of all the inputs that were found, keeps few that expose as much, and makes them small.

use std::collections::{BTreeMap, BTreeSet};

use super::subject::{Subject, Suspect, by_subject};
use crate::error::Result;
use crate::grade::Worker;
use crate::model::{Cancel, Case, Verdict};
use crate::stress::{Afresh, Jury, Shrinker};

/// An input that the cases lack. Its answer and its verdicts are those of fresh processes.
#[derive(Clone)]
pub struct Find {
    pub case: Case,
    pub exposed: BTreeMap<Suspect, Verdict>,
    pub is_shrunk: bool,
}

/// Those of `failures` that fresh processes bear out. Of a family only the highest is shown, so
/// that one stands for the rest.
pub fn confirm(
    jury: &Jury,
    subjects: &[Subject],
    case: &Case,
    failures: &BTreeMap<Suspect, Verdict>,
    worker: &mut Worker,
    cancel: &Cancel,
) -> Result<BTreeMap<Suspect, Verdict>> {
    let (mut confirmed, mut families) = (BTreeMap::new(), BTreeSet::new());
    for (&suspect, &verdict) in failures.iter().rev() {
        let (subject, family) = (&subjects[suspect.subject], suspect.family(subjects));
        // A whole program has crashed or broken a limit in a fresh process already.
        let is_final = subject.schema().is_none() && verdict != Verdict::WrongAnswer;
        let verdict = if is_final || (is_plain_failure(verdict) && families.contains(&family)) {
            verdict
        } else {
            subject.run_afresh(jury, worker, case, suspect.variant, cancel)?
        };
        if !matches!(verdict, Verdict::Accepted | Verdict::JudgeError) {
            confirmed.insert(suspect, verdict);
            families.extend(family.map(Some));
        }
    }
    Ok(confirmed)
}

/// Leaves `finds` as they are unless it gets to its end.
pub fn keep_fewest(
    jury: &Jury,
    subjects: &[Subject],
    finds: &mut Vec<Find>,
    cancel: &Cancel,
) -> Result<()> {
    let mut fewest = finds.clone();
    hand_over(jury, subjects, &mut fewest, cancel)?;
    *finds = jury.grader.map(&fewest, cancel, |worker, find, cancel| {
        let is_time_out = |(_, verdict): &(Suspect, Verdict)| !is_plain_failure(*verdict);
        let (time_outs, others) =
            find.exposed.clone().into_iter().partition::<BTreeMap<_, _>, _>(is_time_out);
        let mut exposed = confirm(jury, subjects, &find.case, &others, worker, cancel)?;
        exposed.extend(time_outs);
        Ok(Find { exposed, ..find.clone() })
    })?;
    finds.retain(|find| !find.exposed.is_empty());
    Ok(())
}

/// The latest finds expose the rarest faults, and often the common ones as well. So each takes
/// over what it can from the earlier ones. Then a find goes if the others expose all that it does.
fn hand_over(
    jury: &Jury,
    subjects: &[Subject],
    finds: &mut Vec<Find>,
    cancel: &Cancel,
) -> Result<()> {
    let mut taker = finds.len();
    while taker > 1 {
        taker -= 1;
        let earlier = finds[..taker].iter().flat_map(|find| find.exposed.keys().copied());
        let taken = exposed_by(jury, subjects, &finds[taker].case, earlier.collect(), cancel)?;
        finds
            .iter_mut()
            .for_each(|find| find.exposed.retain(|suspect, _| !taken.contains_key(suspect)));
        finds[taker].exposed.extend(taken);
        let before = finds.len();
        finds.retain(|find| !find.exposed.is_empty());
        taker -= before - finds.len();
    }

    for spare in (0..finds.len()).rev() {
        let mut left: Vec<_> = finds[spare].exposed.keys().copied().collect();
        let mut handed_over = Vec::new();
        for heir in &finds[..spare] {
            let taken = exposed_by(jury, subjects, &heir.case, left.clone(), cancel)?;
            left.retain(|suspect| !taken.contains_key(suspect));
            handed_over.push(taken);
        }
        if left.is_empty() {
            finds.remove(spare);
            finds.iter_mut().zip(handed_over).for_each(|(heir, taken)| heir.exposed.extend(taken));
        }
    }
    Ok(())
}

/// Those of `suspects` that give a wrong answer on `case`, or crash. This is not yet confirmed.
fn exposed_by(
    jury: &Jury,
    subjects: &[Subject],
    case: &Case,
    suspects: Vec<Suspect>,
    cancel: &Cancel,
) -> Result<BTreeMap<Suspect, Verdict>> {
    let mut reached = Vec::new();
    for (subject, variants) in by_subject(suspects) {
        if let Some(trace) =
            subjects[subject].trace(jury, &mut jury.grader.worker(), case, &variants, cancel)?
        {
            reached.extend(
                trace.reached.iter().map(|&variant| (Suspect { subject, variant }, trace.time)),
            );
        }
    }
    let verdicts = jury.grader.map(&reached, cancel, |worker, &(suspect, time), cancel| {
        subjects[suspect.subject].run(jury, worker, case, &[suspect.variant], time, cancel)
    })?;
    let outcomes = reached.into_iter().map(|(suspect, _)| suspect).zip(verdicts);
    Ok(outcomes.filter(|(_, verdict)| is_plain_failure(*verdict)).collect())
}

/// A time-out takes too long to ask for again and again, and may be gone on another machine.
fn is_plain_failure(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Accepted | Verdict::TimeLimit | Verdict::JudgeError)
}

/// The longest go first, in case the time runs out.
pub fn shrink_all(
    jury: &Jury,
    subjects: &[Subject],
    finds: &mut [Find],
    cancel: &Cancel,
) -> Result<()> {
    let mut in_turn: Vec<_> = finds.iter_mut().collect();
    in_turn.sort_by_cached_key(|find| std::cmp::Reverse(find.case.input.preview().bytes));
    for find in in_turn {
        if find.exposed.values().copied().all(is_plain_failure) {
            shrink(jury, subjects, find, cancel)?;
        }
        find.is_shrunk = true;
    }
    Ok(())
}

fn shrink(jury: &Jury, subjects: &[Subject], find: &mut Find, cancel: &Cancel) -> Result<()> {
    let suspects: Vec<_> = find.exposed.keys().copied().collect();
    let variants = by_subject(suspects.iter().copied());
    let exposes_all = |worker: &mut Worker, input: &[u8], cancel: &Cancel| {
        let mut case = jury.case_of(input);
        if let Some(references) = &jury.references {
            let Ok(answered) = references.answer(case, worker, cancel)? else { return Ok(None) };
            case = answered;
        }
        for (&subject, variants) in &variants {
            let subject = &subjects[subject];
            let trace = subject.trace(jury, worker, &case, variants, cancel)?;
            let Some(trace) = trace.filter(|trace| trace.reached == *variants) else {
                return Ok(None);
            };
            for &variant in variants {
                if !is_plain_failure(subject.run(
                    jury,
                    worker,
                    &case,
                    &[variant],
                    trace.time,
                    cancel,
                )?) {
                    return Ok(None);
                }
            }
        }
        Ok(Some(case))
    };
    let input = find.case.input.read(false)?;
    let mut shrinker = Shrinker::new(jury, input.clone(), find.case.clone(), &exposes_all, cancel);
    shrinker.shorten()?;
    let (smallest, case) = shrinker.into_best();
    if smallest != input
        && let Some(Afresh { case, .. }) =
            jury.answer_afresh(&case, &mut jury.grader.worker(), cancel)?
    {
        let exposed = exposed_by(jury, subjects, &case, suspects, cancel)?;
        let exposed = confirm(jury, subjects, &case, &exposed, &mut jury.grader.worker(), cancel)?;
        if exposed.len() == find.exposed.len() {
            (find.case, find.exposed) = (case, exposed);
        }
    }
    Ok(())
}
