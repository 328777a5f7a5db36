use super::*;

/// Names as clang emits them.
const EMITTED: &[(&str, &str)] = &[
    ("_Z12get_work_dimv", "get_work_dim()"),
    ("_Z3sinDv2_f", "sin(float2)"),
    ("_Z5clampDv16_DhS_S_", "clamp(half16, half16, half16)"),
    ("_Z6vload4mPU3AS1Kf", "vload4(ulong, const AS1 float*)"),
    ("_Z10atomic_addPU8CLglobalVii", "atomic_add(volatile global int*, int)"),
    ("_Z5fractDv4_fPU9CLprivateS_", "fract(float4, private float4*)"),
    ("_Z6remquoDv3_dS_PDv3_i", "remquo(double3, double3, int3*)"),
    ("_Z12write_imagei20ocl_image2d_array_woDv4_iS0_", "write_imagei(ocl_image2d_array_wo, int4, int4)"),
    (
        "_Z39atomic_compare_exchange_strong_explicitPU3AS1VU7_AtomiciPii12memory_orderS4_12memory_scope",
        "atomic_compare_exchange_strong_explicit(volatile AS1 atomic_int*, int*, int, memory_order, \
         memory_order, memory_scope)",
    ),
];

#[test]
fn reads_and_writes_what_clang_emits() {
    for (symbol, spelt) in EMITTED {
        let signature = Signature::demangle(symbol).expect(symbol);
        assert_eq!(signature.to_string(), *spelt);
        assert_eq!(signature.mangle(), *symbol);
    }
}

#[test]
fn rejects_other_names() {
    let too_deep = format!("_Z1f{}i", "P".repeat(100_000));
    for symbol in
        ["sin", "_Z", "_Z3sin", "_Z9sinf", "_Z3sinS_", "_Z3sinDv5_f", "_Z3sinfv", "_ZN2cm3sinEf", &too_deep]
    {
        assert_eq!(Signature::demangle(symbol), None, "{symbol}");
    }
}

fn random_type(random: &mut fastrand::Rng, depth: u32) -> SourceType {
    let scalar = *random.choice(&Scalar::ALL[4..]).unwrap();
    match random.u32(0..if depth < 3 { 6 } else { 4 }) {
        0 => SourceType::Numeric(scalar.with_lanes(1)),
        1 => SourceType::Numeric(scalar.with_lanes(random.choice(Numeric::VECTOR_WIDTHS).unwrap())),
        2 => SourceType::Atomic(scalar),
        3 => SourceType::Named(random.choice(["memory_order", "ocl_event", "x"]).unwrap().to_owned()),
        _ => SourceType::Pointer(Box::new(Pointer {
            space: random
                .choice([Space::Unspelt, Space::Numbered(12), Space::Constant, Space::Local])
                .unwrap(),
            is_const: random.bool(),
            is_volatile: random.bool(),
            pointee: random_type(random, depth + 1),
        })),
    }
}

#[test]
fn random_signatures_survive_a_round_trip() {
    let mut random = crate::test_seed::random(1);
    for _ in 0..2000 {
        let parameters = (0..random.u32(0..60)).map(|_| random_type(&mut random, 0)).collect();
        let signature = Signature { name: "f".to_owned(), parameters };
        assert_eq!(Signature::demangle(&signature.mangle()), Some(signature));
    }
}

#[test]
fn a_damaged_name_is_rejected_or_read_consistently() {
    let mut random = crate::test_seed::random(2);
    for _ in 0..20_000 {
        let mut letters: Vec<char> = random.choice(EMITTED).unwrap().0.chars().collect();
        let at = random.usize(..letters.len());
        letters[at] = random.choice("_SPUVKDv0139fié".chars().collect::<Vec<_>>()).unwrap();
        letters.truncate(random.usize(at..letters.len() * 3));
        if let Some(signature) = Signature::demangle(&String::from_iter(letters)) {
            assert_eq!(Signature::demangle(&signature.mangle()), Some(signature));
        }
    }
}

#[test]
fn reads_what_spir_compilers_emitted() {
    for (old, current) in [
        ("_Z6vload4mPKU3AS1f", "_Z6vload4mPU3AS1Kf"),
        ("_Z6vload4mPKU3AS0f", "_Z6vload4mPKf"),
        ("_Z10atomic_addPVU3AS1ii", "_Z10atomic_addPU3AS1Vii"),
        ("_Z3maxDv4_fDv4_f", "_Z3maxDv4_fS_"),
        (
            "_Z21async_work_group_copyPU3AS1Dv2_cPKU3AS3S_j9ocl_event",
            "_Z21async_work_group_copyPU3AS1Dv2_cPU3AS3KS_j9ocl_event",
        ),
        ("_Z1fPVU3AS1U7_AtomiciPii12memory_orderS3_", "_Z1fPU3AS1VU7_AtomiciPii12memory_orderS4_"),
        ("_Z1fPVU3AS4U7_AtomiciPU3AS4ii12memory_orderS4_", "_Z1fPU3AS4VU7_AtomiciPU3AS4ii12memory_orderS4_"),
        ("_Z1f20ocl_image2d_array_woDv4_iS_", "_Z1f20ocl_image2d_array_woDv4_iS0_"),
    ] {
        assert_eq!(Signature::demangle_spir(old).expect(old).mangle(), current);
    }
    assert_eq!(Signature::demangle_spir("_Z6vload4mPU3AS1Kf"), None);
}

#[test]
fn tells_spir_names_from_current_ones() {
    for old in ["_Z6vload4mPKU3AS1f", "_Z1fPVKU8CLglobali", "_Z1f11ocl_image2d", "_Z1fPU3AS18ocl_pipe"] {
        assert!(spir::signature_if_legacy(old).is_some(), "{old}");
    }
    // The last is C++, which counts substitutions as SPIR did.
    for current in EMITTED.iter().map(|row| row.0).chain(["_Z1fPKf", "_Z1fPVU7_Atomici", "_Z3maxPiS_"]) {
        assert_eq!(spir::signature_if_legacy(current), None, "{current}");
    }
}

#[test]
fn separates_the_words_of_spir_image_names() {
    let stem = |name: &str| spir::image_stem(&SourceType::Named(name.to_owned()));
    assert_eq!(stem("ocl_image3d").as_deref(), Some("ocl_image3d"));
    assert_eq!(stem("ocl_image1dbuffer").as_deref(), Some("ocl_image1d_buffer"));
    assert_eq!(stem("ocl_image2darraymsaadepth").as_deref(), Some("ocl_image2d_array_msaa_depth"));
    assert_eq!([stem("ocl_image2d_ro"), stem("ocl_image"), stem("ocl_event")], [None, None, None]);
}
