# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""Closed classes of Chinese words, in simplified script."""

from ..tree import word_set

PAUSES = word_set("， , ； ;")
COLONS = word_set("： :")
STOPS = word_set("。 ！ ! ？ ? .")
DE = word_set("的 之")
ASPECTS = word_set("了 着 著 过")
AND = word_set("、 和 与 及 以及 跟 还有")
OR = word_set("或 或者 或是 还是 抑或 要么 亦或 或则")
PRONOUNS = word_set("他 她 它 牠 其 他们 她们 它们 牠们")
# They link a clause to the one before, and say nothing once it stands alone.
LINKS = word_set(
    """而 而且 并 并且 且 但 但是 不过 然而 可是 却 亦 也 还 又 则 更 同时 那么 既 换言之 此外
    另外 以及 及 虽然 虽 尽管"""
)
NOT_ONLY = word_set("不仅 不但 不只 不止 不单 不光 不仅仅 非但")
NOT_NEGATIONS = word_set("不断 不久 未来 不少 无不 不时 不同 无数")
NEGATIONS = word_set(
    """不 没 没有 未 无 非 别 勿 莫 并未 并不 并非 并无 从未 从不 尚未 未曾 不曾 不再 毫不 绝不
    决不 绝非 无法 不能 不可 不会 不得 不必 不用 未能 没能 难以 未必 无须 无需 无力 很少 极少
    甚少"""
)
MODALS = word_set(
    """能 能够 可 可以 可能 会 将 将会 将要 即将 要 应 应该 应当 必须 须 需 需要 得以 愿 愿意 敢
    肯 想 想要 欲 拟 有望 才能 只能 仅能 不能 不可 不会 不得 未能 没能 无法 难以 无须 无需 足以
    只好"""
)
HEDGES = word_set(
    """也许 或许 大概 似乎 好像 据说 据称 据传 据信 据悉 相传 传说 传闻 疑似 疑 恐怕 几乎 差点
    险些 大约 约 涉嫌 要么 可能 未必 原本 本来 原定 假装 一般 通常 有时"""
)
CONDITIONS = word_set(
    """如果 若 若是 倘若 假如 假若 假使 要是 如若 只要 除非 一旦 万一 即使 即便 就算 哪怕 无论
    不论 不管"""
)
CAUSES = word_set("由于 因为 因")
COPULAS = word_set("是 为 乃 即 系 就是 即是 乃是 不是 也是 都是 正是 便是 仍是 只是 则是 还是")
PASSIVES = word_set("被 由 遭 经由")
DISPOSALS = word_set("把 将")
PREPOSITIONS = word_set(
    """在 于 从 自 向 对 以 与 和 跟 同 给 替 为了 因 因为 由于 随 随着 按 按照 依 依照 根据 凭
    沿 比 对于 除 除了"""
)
# A verb and one of these make one predicate: 生于, 改为, 迁往.
COMPLEMENTS = word_set("于 在 为 成 到 至 给 自 往 向 作 做 出 入 有 起 回")
INTENDING_VERBS = word_set(
    """决定 试图 企图 尝试 计划 打算 准备 希望 渴望 拒绝 同意 答应 承诺 停止 放弃 申请 旨在 预计
    预定 考虑 提议 力图 意图 有意 避免 禁止 有权 期望 寻求 否认"""
)
# Their object is an action, whose verb joins the predicate.
CONTROL_VERBS = INTENDING_VERBS - {"否认"} | word_set(
    "开始 继续 负责 用于 用来 用以 致力 参与 协助 被迫 获准 喜欢 选择"
)
SHARED_LIMITS = INTENDING_VERBS | word_set(
    """可能 将 将会 会 必须 应 应该 可以 可 能 能够 要 也许 或许 似乎 好像 据说 据称 据传 据信
    相传 疑似 涉嫌"""
)
# A plan or a possibility runs on past one of these.
GOING_ON = word_set("并 并且 然后 再")
# All that follows one of these in its sentence is taken as the claim.
SAYING_VERBS = word_set(
    """表示 认为 指出 声称 宣称 主张 相信 以为 觉得 否认 怀疑 推测 猜测 估计 预测 预言 透露 强调
    告诉 警告 担心 假设 假定 坚称 辩称 谎称 扬言 断言 写道 认定 误以为 误认为 听说 梦见 坚信
    深信"""
)
# Their object may be a claim or a wish, which need not be so.
REPORTING_VERBS = SAYING_VERBS | word_set(
    """说 称 宣布 承认 预计 报道 报导 指控 指责 批评 建议 要求 呼吁 希望 回忆 解释 质疑 反驳
    暗示 补充 传言 想象 表明 显示 证实 意识"""
)
# What they ask for runs on to the next stated subject.
ASKING_VERBS = word_set("要求 呼吁 建议 希望")
NAMING_VERBS = word_set("任命 封 立 选 选举 推举 推选 聘 聘请 拜 追封 尊 称 改 定 命名 任 派 升 视")
# A clause before one of these is its content or its setting, and has no gap for it.
CONTENT_NOUNS = word_set(
    """传闻 消息 说法 谣言 可能 可能性 计划 建议 申请 要求 主张 理论 假设 时候 时间 原因 方式
    方法 过程 情况 结果 现象"""
)
CAUSING_VERBS = word_set("使 使得 令 导致 造成 迫使 促使 致使")
CAUSATIVES = CAUSING_VERBS | word_set("让 帮助 允许 邀请 命令 派 请")
TIME_ENDINGS = word_set(
    "后 之后 以后 时 之前 以前 期间 时期 时候 之时 之初 之际 以来 年间 初年 末年 来说 而言"
)
CIRCUMSTANCES = word_set(
    "为了 随着 随著 根据 除了 除 通过 透过 相较于 相对于 对于 关于 按照 依照 当"
)
NOT_SUBJECTS = word_set(
    """其中 此外 另外 同时 结果 最后 最终 后来 之后 当时 同年 次年 期间 首先 其次 反而 意图 接着
    接著 初期 早期 后期 有权 藉以"""
)
ALSO_CALLED = (
    "又称",
    "亦称",
    "简称",
    "俗称",
    "前称",
    "旧称",
    "又名",
    "原名",
    "又译",
    "通称",
    "别称",
    "全称",
)
EXAMPLES = word_set("如 例如 比如 诸如 譬如 像")
COLLECTIVE_WORDS = word_set(
    """之间 相互 互相 彼此 互 分别 合并 结婚 离婚 相撞 相遇 相同 不同 相似 相等 合称 并称 统称
    合计 共计 一起 交界 结合 混合 比较 区分 连接 联姻 之一"""
)
COMPOSING_VERBS = word_set("组成 构成 合成 组合 合并 制成 演变 发展 改编 改建")
OFFICE_VERBS = word_set("任 担任 出任 时任 曾任 现任 兼任 历任 就任 接任 升任 当选 成为 是 为")
# Nouns that name a relation: whoever is one is one of something.
ROLES = word_set(
    """总统 总理 首相 主席 总裁 总督 总监 经理 总经理 董事长 首领 领袖 领队 主任 主教 书记 国王
    女王 皇帝 皇后 州长 省长 市长 县长 镇长 部长 局长 校长 院长 会长 社长 队长 厅长 所长 议长
    行长 馆长 秘书长 议员 参议员 众议员 大使 太守 刺史 巡抚 知府 司令 教练 主教练 主编 创始人
    创办人 发言人 负责人 首都 首府 省会 总部 前身 作者 导演 父亲 母亲 妻子 丈夫 儿子 女儿 长子
    次子 哥哥 弟弟 姐姐 妹妹 祖父 孙子 首席执行官"""
)
# Nouns that name what a thing has one of, or one list of.
ATTRIBUTES = ROLES | word_set(
    """面积 人口 成员 代表作 作品 别名 原名 全称 全名 学名 名称 昵称 绰号 长度 高度 宽度 深度
    海拔 体长 全长 重量 容量 产量 发行量 销量 成本 价格 票房 国籍 籍贯 职业 货币 语言 校训 主题
    主题曲 总站 终点站 起点 终点 驻地"""
)
# Nouns that stand before a name and describe its bearer.
TITLES = ROLES | word_set(
    """大亨 富商 商人 教授 博士 学者 作家 诗人 画家 歌手 演员 球员 选手 律师 医生 记者 将军 将领
    名将 上将 中将 少将 大臣 工程师 建筑师 设计师 科学家 数学家 哲学家 物理学家 化学家 政治家
    企业家 音乐家 作曲家"""
)

FUNCTION_WORDS = (
    PRONOUNS
    | LINKS
    | CONTROL_VERBS
    | REPORTING_VERBS
    | TIME_ENDINGS
    | NOT_ONLY
    | NEGATIONS
    | MODALS
    | HEDGES
    | CONDITIONS
    | PREPOSITIONS
    | OR
)
FIXED_TAGS = {
    word: tag
    for tag, words in {
        "VC": "是",
        "VE": "有 还有 已有",
        "ETC": "等 等等",
        "AD": """也 亦 都 均 皆 则 又 曾 已 同时 因此 所以 故 随后 接着 接著 目前 现时 其中 尤其
        藉以 还 仍""",
        "LC": "之前 之间 之初 之际 以来",
        "VV": """位于 属于 成为 称为 包括 包含 拥有 具有 又称 亦称 简称 俗称 又名 原名 设有 共有
        时任 曾任""",
    }.items()
    for word in words.split()
}
