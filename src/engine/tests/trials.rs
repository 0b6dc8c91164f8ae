//! Each trial passes on a sound driver, and fails when the kernel that it stands for is spoilt.

use super::*;
use crate::engine::{Trial, step_kernels};
use crate::gpu::tests::own_gpu;
use crate::gpu::{Kernel, SolidKernel};
use crate::life::{Form, Glue, SoupShape, Symmetry};

type IsSpoilt = fn(Kernel) -> bool;

/// Runs the trial on a device whose kernels of one kind do nothing in some of their invocations.
fn passes_with_spoilt(trial: Trial, is_spoilt: impl Fn(Kernel) -> bool + Send + Sync + 'static) -> bool {
    let gpu = own_gpu();
    let spoil = move |kernel: Kernel, source: String| {
        if !is_spoilt(kernel) {
            return source;
        }
        let main = source.find("fn main(").unwrap();
        let body = main + source[main..].find("{\n").unwrap() + 1;
        // The tiles that are compared come in no fixed order, so to spoil some of them would be a matter of luck.
        let period = if matches!(kernel, Kernel::Compare { .. }) { 1 } else { 3 };
        format!("{} if id.x % {period}u != 1u {{ return; }} {}", &source[..body], &source[body..])
    };
    assert!(gpu.kernels.rewrite.set(Box::new(spoil)).is_ok());
    let outcome = trial.run(&gpu);
    assert_eq!(gpu.check(), Ok(()), "{trial:?}");
    outcome.is_ok()
}

#[test]
fn a_spoilt_kernel_fails_its_trial() {
    let Ok(Rule::Cubic(rule)) = "4/4/5/M".parse() else { panic!() };
    let cases: [(Trial, IsSpoilt); 16] = [
        (Trial::Editing, |kernel| kernel == Kernel::Merge),
        (Trial::Editing, |kernel| kernel == Kernel::Scatter),
        (Trial::Editing, |kernel| kernel == Kernel::Recast),
        (Trial::Soup(Form::default()), |kernel| matches!(kernel, Kernel::Fill(_))),
        (Trial::Soup(Form { shape: SoupShape::Even, symmetry: Symmetry::D4 }), |it| matches!(it, Kernel::Mirror(_))),
        (Trial::Counting { planes: 2, has_heat: false }, |kernel| matches!(kernel, Kernel::Counts { .. })),
        (Trial::Counting { planes: 1, has_heat: true }, |kernel| kernel == Kernel::Summary { has_heat: true }),
        (Trial::Skipping { planes: 1, has_long_range: false }, |kernel| matches!(kernel, Kernel::Compare { .. })),
        (Trial::Skipping { planes: 1, has_long_range: false }, |kernel| matches!(kernel, Kernel::Wake { .. })),
        (Trial::Skipping { planes: 1, has_long_range: true }, |it| matches!(it, Kernel::Wake { far_reach: Some(_) })),
        (Trial::Seam, |kernel| kernel == Kernel::Seam),
        (Trial::Glue { glue: Glue::Cross, planes: 1 }, |kernel| matches!(kernel, Kernel::Rim { .. })),
        (Trial::Elementary, |kernel| kernel == Kernel::Elementary),
        (Trial::SpaceStep { rule, wraps: false }, |kernel| matches!(kernel, Kernel::Solid(SolidKernel::Step { .. }))),
        (Trial::SpaceSoup { symmetry: Symmetry::C1, is_ball: false }, |kernel| matches!(kernel, Kernel::Solid(_))),
        (Trial::SpaceCounting { planes: 1 }, |kernel| matches!(kernel, Kernel::Solid(SolidKernel::Count { .. }))),
    ];
    for (index, (trial, is_spoilt)) in cases.into_iter().enumerate() {
        assert!(!passes_with_spoilt(trial, is_spoilt), "{index}: {trial:?}");
    }
    for rule in ["Life", "Bosco", "WireWorld"] {
        let kernel = step_kernels(&shaped("2,1,32,32"), rule.parse().unwrap(), Edges::Wrap).unwrap()[0];
        assert!(!passes_with_spoilt(Trial::Pass(kernel), move |other| other == kernel), "{rule}");
    }
}

/// A trial that failed wrongly would turn a sound card away. `doctor` runs the usual ones; these are the odd ones.
#[test]
fn trials_of_unusual_kernels_pass_on_a_sound_driver() {
    let gpu = shaped("2,1,32,32");
    let mut trials = vec![
        Trial::Counting { planes: 8, has_heat: false },
        Trial::Skipping { planes: 2, has_long_range: false },
        Trial::SpaceCounting { planes: 3 },
    ];
    let glues = [
        Glue::Shifted { is_top: false, by: -1000 },
        Glue::Klein { is_top: true, is_shifted: true },
        Glue::Klein { is_top: false, is_shifted: true },
    ];
    trials.extend(glues.map(|glue| Trial::Glue { glue, planes: 2 }));
    for (index, symmetry) in Symmetry::ALL.into_iter().enumerate() {
        trials.push(Trial::SpaceSoup { symmetry, is_ball: index % 2 == 1 });
    }
    for (rule, edges) in
        [("23/3/256", Edges::Wrap), ("B016/S1H", Edges::Dead), ("R500,C3,M1,S1..9,B0..5,NM", Edges::Dead)]
    {
        let rule = rule.parse().unwrap();
        trials.extend(step_kernels(&gpu, rule, edges).unwrap().into_iter().map(Trial::Pass));
    }
    let Ok(Rule::Local(rule)) = "B03/S23".parse() else { panic!() };
    trials.push(Trial::Pass(Kernel::step(rule, Shape { generations: 1, ..Shape::PLAINEST }, 1, true)));
    for trial in trials {
        trial.run(&gpu).unwrap_or_else(|error| panic!("{}: {error:#}", trial.subject()));
    }
}
