//! Reads sources, settings and file names in the encodings that they are saved in.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Tips the guess towards CP949. Without it, a single syllable is read as something else.
const REGION: &[u8] = b"kr";

/// The text of a file, with LF line ends and no byte order mark. A mark beats the guess.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _, _) = detector.guess(Some(REGION), Utf8Detection::Allow).decode(bytes);
    if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn one_syllable_in_cp949_is_enough_unless_its_bytes_are_utf8_too() {
        for syllable in '가'..='힣' {
            let source = format!("print(\"{syllable}\")\n");
            let saved = encoding_rs::EUC_KR.encode(&source).0;
            assert_eq!(decode(&saved), str::from_utf8(&saved).unwrap_or(&source));
        }
    }
}
