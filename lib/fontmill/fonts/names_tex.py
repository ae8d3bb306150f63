"""TeX's font names, which pack family, weight and slope into a few letters."""

import re

# Computer Modern (CMBX12) and its extension to more languages (SFBX1200), by the letters before the size.
_COMPUTER_MODERN = {
    ("ComputerModern", 400, False): "CMR CMCSC CMU CMDUNH SFRM SFCC SFUI SFDH",
    ("ComputerModern", 400, True): "CMTI CMSL SFTI SFSL SFSC",
    ("ComputerModern", 700, False): "CMBX CMB SFBX SFRB SFXC",
    ("ComputerModern", 700, True): "CMBXTI CMBXSL SFBI SFBL SFOC",
    ("ComputerModernSans", 400, False): "CMSS CMSSQ LCMSS SFSS",
    ("ComputerModernSans", 400, True): "CMSSI CMSSQI LCMSSI SFSI",
    ("ComputerModernSans", 600, False): "CMSSDC SFSSDC",
    ("ComputerModernSans", 700, False): "CMSSBX LCMSSB SFSX",
    ("ComputerModernSans", 700, True): "SFSO",
    ("ComputerModernTypewriter", 400, False): "CMTT CMTCSC CMTEX CMVTT SFTT SFTC SFVT",
    ("ComputerModernTypewriter", 400, True): "CMITT CMSLTT SFIT SFST SFVI",
    ("ComputerModernTypewriter", 300, False): "CMTL SFTL",
    ("ComputerModernBright", 400, False): "CMBR HFBR SFBMR",
    ("ComputerModernBright", 400, True): "CMBRSL HFBRSL SFBMO",
    ("ComputerModernBright", 600, False): "SFBSR",
    ("ComputerModernBright", 600, True): "SFBSO",
    ("ComputerModernBright", 700, False): "CMBRBX HFBRBX SFBBX",
}
_BY_LETTERS = {code: face for face, codes in _COMPUTER_MODERN.items() for code in codes.split()}
_SIZED = re.compile(r"([A-Z]+)\d+")
_LIBERTINE = re.compile(r"(LinLibertine|LinBiolinum)(Display|M)?[TO]?([BZ]?)([IO]?)")
_LATIN_MODERN = re.compile(r"(M?LM(?:Roman|Sans|Mono|Typewriter))\D*\d+")
_URW_BOLD_AS_MEDIUM = "NimbusRomNo9L"


def describe_tex(stem: str, weight: int, is_italic: bool) -> tuple[str, int, bool]:
    """Family, weight and slope, given an id's part before the hyphen and what the rest of it says."""
    if (sized := _SIZED.fullmatch(stem)) and sized[1] in _BY_LETTERS:
        family, weight, is_sloped = _BY_LETTERS[sized[1]]
        return family, weight, is_italic or is_sloped
    if libertine := _LIBERTINE.fullmatch(stem):
        family = libertine[1] + {"M": "Mono", "Display": "Display", None: ""}[libertine[2]]
        return family, {"B": 700, "Z": 600, "": weight}[libertine[3]], is_italic or bool(libertine[4])
    if modern := _LATIN_MODERN.match(stem):
        return modern[1], 600 if "Demi" in stem else weight, is_italic or "Slant" in stem
    if stem == _URW_BOLD_AS_MEDIUM and weight == 500:
        return stem, 700, is_italic
    return stem, weight, is_italic
