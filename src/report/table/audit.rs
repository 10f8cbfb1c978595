//! The terminal output of `audit`: the programs that fail a new case, and the proposed cases.

use super::fix::write_change;
use super::layout::{BOLD, DIM, PLAIN, WIDTH, colour, paint, write_wrapped};
use crate::model::{
    AuditCase, AuditFinding, AuditReport, AuditedProblem, MutantAuditTotals, ProposedCase, Verdict,
    join_list, pluralize, quoted, truncate,
};
use crate::report::fix::describe_change;
use crate::report::format::Verbosity;
use std::io::{self, Write};

const FINDINGS_SHOWN: usize = 10;
const LINES_SHOWN: usize = 12;

fn write_text(title: &str, text: &str, out: &mut dyn Write) -> io::Result<()> {
    let title = paint(DIM, format_args!("{title}:"));
    // Backticks make an empty line and trailing spaces visible.
    if let (line, None) = (text.lines().next().unwrap_or_default(), text.lines().nth(1))
        && line.len() <= 56
    {
        return writeln!(out, "    {title} {}", quoted(line));
    }
    writeln!(out, "    {title}")?;
    let mut lines = text.lines();
    for line in lines.by_ref().take(LINES_SHOWN) {
        write_wrapped("      ", &(truncate(line, WIDTH - 6) + "\n"), PLAIN, out)?;
    }
    match lines.count() {
        0 => Ok(()),
        rest => write_wrapped(
            "      ",
            &format!("[and {}]", pluralize(rest, "more line")),
            DIM,
            out,
        ),
    }
}

fn caveat(case: &AuditCase) -> &'static str {
    match (case.validated, case.beyond_cases) {
        (true, _) => "",
        (false, false) => " (not validated)",
        (false, true) => " (not validated, and beyond the values in the cases)",
    }
}

fn write_finding(finding: &AuditFinding, out: &mut dyn Write) -> io::Result<()> {
    let input = quoted(
        finding
            .case
            .input
            .strip_suffix('\n')
            .unwrap_or(&finding.case.input),
    );
    write_wrapped(
        "  ",
        &format!("{}: {} on {input}", finding.submission, finding.verdict),
        colour(finding.verdict),
        out,
    )?;
    if let Some(change) = &finding.mutant {
        write_wrapped("    ", &describe_change(change), PLAIN, out)?;
        return write_change("    ", change, out);
    }
    let why = finding
        .cause
        .as_ref()
        .map_or(&finding.message, |cause| &cause.text);
    write_wrapped("    ", why, PLAIN, out)
}

fn write_proposed(number: usize, proposed: &ProposedCase, out: &mut dyn Write) -> io::Result<()> {
    let heading = format!(
        "New case {number}{} exposes {}",
        caveat(&proposed.case),
        join_list(&proposed.exposes)
    );
    write_wrapped("  ", &heading, BOLD, out)?;
    write_text("Input", &proposed.case.input, out)?;
    write_text("Expected", &proposed.case.expected, out)?;
    let saved = proposed
        .saved
        .as_ref()
        .map(|path| format!("Saved as {path}"));
    write_wrapped("    ", &saved.unwrap_or_default(), PLAIN, out)
}

/// Counts the mutants that nothing has exposed, and lists them under `-v`. `inputs` names the new
/// inputs that they were tried on, if there were any.
fn write_survivors(
    mutants: &MutantAuditTotals,
    inputs: Option<&str>,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let is_verbose = verbosity == Verbosity::Verbose;
    if !mutants.survivors.is_empty() {
        let passed = inputs.map_or("the cases".into(), |inputs| {
            format!("the cases and {inputs}")
        });
        let count = pluralize(mutants.survivors.len(), "mutant");
        let end = if is_verbose { ":" } else { "; -v lists them" };
        writeln!(out)?;
        write_wrapped(
            "  ",
            &format!("{count} passed {passed}. Such an edit may be harmless{end}"),
            PLAIN,
            out,
        )?;
    }
    for (_, change) in mutants.survivors.iter().filter(|_| is_verbose) {
        write_wrapped("    ", &describe_change(change), PLAIN, out)?;
        write_change("      ", change, out)?;
    }
    if mutants.untried > 0 {
        let edits = pluralize(mutants.untried, "less likely edit");
        write_wrapped(
            "  ",
            &format!("Left out: {edits}; raise --max-mutants to try more"),
            DIM,
            out,
        )?;
    }
    Ok(())
}

fn write_problem(
    audit: &AuditReport,
    problem: &AuditedProblem,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let inputs = pluralize(
        problem.inputs,
        if problem.mutated {
            "mutated input"
        } else {
            "generated input"
        },
    );
    let heading = match (&problem.mutants, problem.accepted) {
        (Some(mutants), _) => format!(
            "the cases kill {} of {} of {}",
            mutants.killed,
            pluralize(mutants.total(), "mutant"),
            mutants.program
        ),
        (None, 0) => "no program is accepted".into(),
        (None, count) => format!("{} on {inputs}", pluralize(count, "accepted program")),
    };
    let heading = format!("{}: {heading}", problem.problem);
    write_wrapped("", &heading, BOLD, out)?;
    let findings = Vec::from_iter(
        audit
            .findings
            .iter()
            .filter(|f| f.problem == problem.problem),
    );
    let shown = if verbosity == Verbosity::Verbose {
        usize::MAX
    } else {
        FINDINGS_SHOWN
    };
    for finding in findings.iter().take(shown) {
        write_finding(finding, out)?;
    }
    if findings.len() > shown {
        write_wrapped(
            "  ",
            &format!("{} more; -v shows all", findings.len() - shown),
            DIM,
            out,
        )?;
    }
    for (number, proposed) in (1..).zip(
        audit
            .proposed
            .iter()
            .filter(|p| p.problem == problem.problem),
    ) {
        writeln!(out)?;
        write_proposed(number, proposed, out)?;
    }
    if let Some(mutants) = &problem.mutants {
        let inputs = (problem.inputs > 0).then_some(&*inputs);
        write_survivors(mutants, inputs, verbosity, out)?;
    }
    writeln!(out)
}

pub fn write_audit(
    audit: &AuditReport,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    if verbosity != Verbosity::Quiet {
        for problem in &audit.problems {
            write_problem(audit, problem, verbosity, out)?;
        }
        if audit
            .proposed
            .iter()
            .any(|proposed| !proposed.case.validated)
        {
            write_wrapped(
                "",
                "No validator has seen these inputs: check that the statement allows them.",
                PLAIN,
                out,
            )?;
        }
        if audit
            .proposed
            .iter()
            .any(|proposed| proposed.saved.is_none())
        {
            let advice = format!(
                "No mark has changed. --seed {} --save FOLDER adds the new cases.",
                audit.seed
            );
            write_wrapped("", &advice, PLAIN, out)?;
        }
    }
    let has_mutants = audit
        .problems
        .iter()
        .any(|problem| problem.mutants.is_some());
    let accepted = pluralize(
        audit.problems.iter().map(|problem| problem.accepted).sum(),
        if has_mutants {
            "surviving mutant"
        } else {
            "accepted program"
        },
    );
    let (verdict, summary) = match audit.findings.len() {
        0 => (Verdict::Accepted, format!("no failure in {accepted}")),
        count => (
            Verdict::WrongAnswer,
            format!(
                "{count} of {accepted} exposed, by {}",
                pluralize(audit.proposed.len(), "new case")
            ),
        ),
    };
    write_wrapped(
        "",
        &format!("{summary} (--seed {})", audit.seed),
        colour(verdict).bold(),
        out,
    )
}
