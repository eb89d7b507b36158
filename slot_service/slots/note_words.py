"""Tells from its words what a note is about, and whether it is a limit, a wish, a guess or a fact."""

import re

from tripgraph.atlas import fold
from tripgraph.v1 import annotations_pb2, graph_pb2
from tripgraph.v1.annotations_pb2 import NodeType
from tripgraph.v1.graph_pb2 import Family

_FAMILY_WORDS = {
    graph_pb2.FAMILY_LODGING: """
        hotel hostel room bed bedroom bathroom suite apartment airbnb ryokan guesthouse resort inn lodging accommodation
        check-in checkout balcony wifi pillow
        酒店 宾馆 旅馆 民宿 青旅 客栈 房间 住宿 入住 退房 大床 双床 套房 公寓 阳台""",
    graph_pb2.FAMILY_MOBILITY: """
        lift elevator stair step-free wheelchair stroller pram accessible ramp knee crutch crutches walking
        电梯 楼梯 台阶 轮椅 无障碍 婴儿车 膝盖 腿脚 拐杖 走路 走不动""",
    graph_pb2.FAMILY_TRANSPORT: """
        flight fly plane airport airline train rail bus metro subway taxi car drive driving ferry transfer layover seat
        luggage baggage 航班 飞机 机票 机场 直飞 转机 高铁 火车 地铁 公交 大巴 打车 租车 自驾 行李 座位 接机""",
    graph_pb2.FAMILY_FOOD: """
        food eat eating restaurant meal breakfast lunch dinner cafe coffee wine vegetarian vegan halal kosher spicy
        seafood sushi pizza snack 吃 餐 饭馆 美食 咖啡 素食 清真 辣 海鲜 火锅 忌口""",
    graph_pb2.FAMILY_MONEY: """
        budget money cash cost price cheap expensive pay card tip discount refund exchange
        预算 钱 现金 价格 便宜 费用 刷卡 信用卡 小费 折扣 报销 换汇""",
    graph_pb2.FAMILY_TIME: """
        morning evening early late schedule pace rush nap weekend date holiday
        早起 早上 晚上 时间 日程 节奏 午休 周末 日期 假期 太赶""",
    graph_pb2.FAMILY_PARTY: """
        wife husband partner kid child children baby son daughter parent mum mom dad grandma grandpa friend family
        老婆 老公 孩子 小孩 宝宝 儿子 女儿 爸 妈 父母 老人 朋友 家人 同事""",
    graph_pb2.FAMILY_SIGHTS: """
        museum gallery temple church castle palace park garden beach sunset sunrise sightseeing landmark photo
        博物馆 美术馆 寺 教堂 城堡 公园 海滩 日落 日出 景点 风景 拍照 门票""",
    graph_pb2.FAMILY_ACTIVITY: """
        hike hiking climb ski skiing swim swimming dive diving surf cycling bike shopping souvenir concert spa onsen
        徒步 爬山 滑雪 游泳 潜水 冲浪 骑行 购物 纪念品 伴手礼 演出 温泉""",
    graph_pb2.FAMILY_HEALTH: """
        medicine medication pill insulin inhaler epipen allergy allergies allergic asthma diabetes doctor hospital
        pharmacy vaccine pregnant sick sickness 药 过敏 哮喘 糖尿病 胰岛素 血压 心脏 医院 医生 疫苗 怀孕 高反 晕车""",
    graph_pb2.FAMILY_SAFETY: """
        safe safety unsafe danger dangerous pickpocket theft scam crime emergency insurance
        安全 危险 治安 小偷 防盗 诈骗 紧急 保险""",
    graph_pb2.FAMILY_RELIGION: "pray prayer mosque ramadan sabbath synagogue 祈祷 礼拜 清真寺 斋月 宗教",
    graph_pb2.FAMILY_LANGUAGE: "language speak english translate translator interpreter 语言 英语 中文 翻译 外语",
    graph_pb2.FAMILY_LEGAL: "visa passport permit licence license customs 签证 护照 通行证 驾照 海关 证件",
}
# In order of precedence: "I'd like to, but it must be cheap" is a limit.
_TYPE_WORDS = {
    annotations_pb2.NODE_TYPE_CONSTRAINT: """
        must need needed require required cannot can't no never only don't mustn't
        必须 一定 务必 需要 要有 得有 不能 不要 只能 不可""",
    annotations_pb2.NODE_TYPE_PREFERENCE: """
        like love prefer want wish hope ideally nice rather 喜欢 想 希望 最好 尽量 偏好""",
    annotations_pb2.NODE_TYPE_BELIEF: """
        think believe maybe probably might perhaps heard guess 觉得 可能 也许 听说 大概 估计""",
}

_FAMILIES = {word: family for family, words in _FAMILY_WORDS.items() for word in words.split()}
_TYPES = {word: node_type for node_type, words in _TYPE_WORDS.items() for word in words.split()}
_CHINESE = sorted((word for word in _FAMILIES | _TYPES if not word.isascii()), key=len, reverse=True)
_WORD = re.compile("|".join([r"[a-z]+(?:-[a-z]+|'t)?", *_CHINESE]))


def read_note(text: str) -> tuple[list[Family.ValueType], NodeType.ValueType]:
    """A note's families, in the order in which it names them, and its type."""
    words = [form for word in _WORD.findall(fold(text)) for form in (word, word.removesuffix("s"))]
    families = dict.fromkeys(_FAMILIES[word] for word in words if word in _FAMILIES)
    types = {_TYPES[word] for word in words if word in _TYPES}
    return list(families), next((kind for kind in _TYPE_WORDS if kind in types), annotations_pb2.NODE_TYPE_FACT)
