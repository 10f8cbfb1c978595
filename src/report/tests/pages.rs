//! The HTML pages, and what students may see. `tests/browser` drives the script.

use super::*;
use crate::report::feedback_pages;

#[test]
fn students_see_neither_hidden_cases_nor_each_other() {
    let mut results = small_class();
    let mut hidden = wrong_case("unseen-case");
    hidden.disclosure.hidden = true;
    hidden.message = "SECRET".into();
    hidden.detail.as_mut().unwrap().stderr = Some("SECRET".into());
    results[0].cases.push(hidden);
    let mut report = Report::new(grade(), results);
    report.warnings.push(Warning::General("a WARNING".into()));

    let for_grader = render_report(ReportFormat::Html, Verbosity::Normal, &report);
    let (_, page) = feedback_pages(&report, Audience::Student).next().unwrap();
    report.results.truncate(2);
    let gradescope = render_report(ReportFormat::Gradescope, Verbosity::Normal, &report);
    for text in [&page, &gradescope] {
        assert!(text.contains("unseen-case") && text.contains("the input"));
        for private in [
            "SECRET",
            "WARNING",
            "minejudge run",
            "student-02",
            "<script",
        ] {
            assert!(
                for_grader.contains(private) && !text.contains(private),
                "{private}"
            );
        }
    }
}

#[test]
fn feedback_files_have_safe_and_distinct_names() {
    let long = "가".repeat(200);
    let clipped = "가".repeat(66) + ".html";
    let students = [
        ("학생 하나", "학생_하나.html"),
        ("\u{1112}\u{1161}\u{11ab}", "한.html"),
        ("한", "한-2.html"),
        ("../../up", "up.html"),
        ("UP", "UP-2.html"),
        ("up-2", "up-2-2.html"),
        ("..", "student.html"),
        ("-rf\0", "rf.html"),
        ("con", "con_.html"),
        (&long, &clipped),
    ];
    let results = students.map(|(name, _)| unjudged(name, "p", Verdict::Missing, ""));
    let report = Report::new(grade(), results.to_vec());
    let names: Vec<_> = feedback_pages(&report, Audience::Student)
        .map(|(name, _)| name)
        .collect();
    assert_eq!(names, students.map(|(_, file)| file));
}

#[test]
fn the_distribution_leaves_out_unknown_totals() {
    let page = render(ReportFormat::Html, grade(), &small_class());
    let (_, histogram) = page.split_once("<ol class=\"histogram\">").unwrap();
    let (histogram, _) = histogram.split_once("</ol>").unwrap();
    let bins = histogram.split("<b>").skip(1);
    let counts: String = bins.map(|bin| &bin[..1]).collect();
    assert_eq!(counts, "10000001000");
}

#[test]
fn a_single_run_shows_its_diff_without_a_script() {
    let page = render(ReportFormat::Html, run(), &small_class()[..1]);
    assert!(page.contains("지뢰<mark>밭</mark>1") && page.contains("default-src 'none'"));
    assert!(!page.contains("<script"));
}

#[test]
fn pages_and_gradescope_follow_one_policy_for_every_visibility() {
    use Visibility::*;
    // `before` and `after` say whether a student's page shows the case's data before and after the
    // marks are published. The Gradescope report follows `after`, because Gradescope itself hides
    // the test until then.
    for (hidden, visibility, before, after) in [
        (false, Visible, true, true),
        (false, AfterDueDate, false, true),
        (false, AfterPublished, false, true),
        (false, Hidden, false, false),
        (true, Visible, false, false),
        (true, AfterDueDate, false, false),
    ] {
        let disclosure = CaseDisclosure { hidden, visibility };
        let case = CaseResult {
            disclosure,
            ..wrong_case("1")
        };
        let report = Report::new(grade(), vec![judged("a", "p", vec![case])]);
        let page = |audience| feedback_pages(&report, audience).next().unwrap().1;
        let texts = [
            page(Audience::Student),
            page(Audience::StudentAfterPublishing),
            render_report(ReportFormat::Gradescope, Verbosity::Normal, &report),
        ];
        for secret in ["the input", "지뢰", "line 1, column 3"] {
            let is_shown = texts.each_ref().map(|text| text.contains(secret));
            assert_eq!(is_shown, [before, after, after], "{disclosure:?}");
        }
    }
}

#[test]
fn students_get_no_hint_about_flags_or_the_problems_files() {
    let mut case = wrong_case("1");
    let opens_file = Hint::OpensInputFile {
        location: "a.c, line 1".into(),
        file: "in.txt".into(),
    };
    case.detail.as_mut().unwrap().hints = vec![Hint::TrySanitizers, Hint::FlushOutput, opens_file];
    let report = Report::new(run(), vec![judged("a", "p", vec![case])]);
    let (_, page) = feedback_pages(&report, Audience::Student).next().unwrap();
    assert!(page.contains("flush the output") && !page.contains("--sanitize"));
    assert!(page.contains("opens the file in.txt") && !page.contains("--input-file"));
    assert!(render_report(ReportFormat::Html, Verbosity::Normal, &report).contains("--sanitize"));
}
