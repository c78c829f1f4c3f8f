//! The kernels of `fame` against the careful parser.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| tiebreak_fuzz::compare(tiebreak::Problem::Fame, data));
