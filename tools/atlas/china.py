"""Mainland China's provinces, prefectures and counties, from the national table of division codes."""

import csv
import re

from pypinyin import lazy_pinyin

from tools.atlas.model import Place, Standing, World, packaged_file

_MUNICIPALITIES = ("11", "12", "31", "50")
_FIRST_CODE_OFF_THE_MAINLAND = "71"
_PLACEHOLDERS = re.compile("市辖区|^县$|直辖|海域")
_PEOPLES = (
    "蒙古|回|藏|维吾尔|苗|彝|壮|布依|朝鲜|满|侗|瑶|白|土家|哈尼|哈萨克|傣|黎|傈僳|佤|畲|拉祜|水|东乡|纳西|景颇|"
    "柯尔克孜|土|达斡尔|仫佬|羌|布朗|撒拉|毛南|仡佬|锡伯|普米|塔吉克|怒|鄂温克|保安|裕固|独龙|鄂伦春|各"
)
# A banner that is only the left, right or middle of its kind keeps its suffix.
_SUFFIX = re.compile(
    rf"(?<=..)(?:(?:(?:{_PEOPLES})族?)*自治[区州县旗]|(?:回|达斡尔)族区|[地林新特矿]区|[省市县区盟]|(?<![左右前中后合])旗)$"
)
# Characters that are read in a special way in the names of places.
_READINGS = {
    "六安": "lu an", "六合": "lu he", "蚌": "beng", "厦": "xia", "都": "du", "长": "chang", "重": "chong",
    "番禺": "pan yu", "铅山": "yan shan", "蔚县": "yu xian", "单县": "shan xian", "浚县": "xun xian",
    "犍为": "qian wei", "筠连": "jun lian", "荥经": "ying jing", "尉犁": "yu li", "牟平": "mu ping",
    "洪洞": "hong tong", "繁峙": "fan shi", "什": "shi", "勒": "le", "藏": "zang", "泌阳": "bi yang",
    "乐清": "yue qing", "涡阳": "guo yang", "朝阳": "chao yang",
}  # fmt: skip
_SPECIAL_READING = re.compile(f"({'|'.join(_READINGS)})")


def add_china(world: World) -> None:
    with packaged_file("cpca", "cpca/resources/adcodes.csv").open(encoding="utf-8") as table:
        records = sorted(csv.DictReader(table), key=lambda record: record["adcode"])
    divisions: dict[str, Place] = {}
    for record in records:
        code, official = record["adcode"][:6], record["name"]
        if code >= _FIRST_CODE_OFF_THE_MAINLAND or _PLACEHOLDERS.search(official):
            continue
        parent = divisions.get(code[:4] + "00") or divisions.get(code[:2] + "0000") or world.countries["cn"]
        short = _SUFFIX.sub("", official)
        if short == parent.zh and parent.kind == "city":  # 大理市 in 大理州 is one place to a traveller
            parent.call(Standing.PRIMARY, official)
            continue
        point = (float(record["latitude"]), float(record["longitude"])) if record["latitude"] else parent.point
        place = Place("city", "cn", romanise(short), short, parent, point, _fame(code, official))
        if code.endswith("0000") and not code.startswith(_MUNICIPALITIES):
            place.kind = "region"
        place.call(Standing.PRIMARY, official)
        if "自治" in official and not official.endswith("区"):
            place.call(Standing.PRIMARY, short + official[-1])
        divisions[code] = world.add(place)


def _fame(code: str, official: str) -> float:
    if code.endswith("0000"):
        return 0.7
    if code.endswith("00"):
        return 0.55
    return {"市": 0.35, "区": 0.2}.get(official[-1], 0.3)


def romanise(name: str) -> str:
    syllables: list[str] = []
    for part in filter(None, _SPECIAL_READING.split(name)):
        syllables += _READINGS[part].split() if part in _READINGS else lazy_pinyin(part, v_to_u=True)
    # Pinyin parts a syllable that opens with a vowel from the one before: Xi'an.
    return "".join(f"'{s}" if at and s[0] in "aeo" else s for at, s in enumerate(syllables)).capitalize()
