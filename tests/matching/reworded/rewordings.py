"""Model-written sources, rewordings of them, and an independent answer to the same question."""

from tests.matching.texts import UNRELATED

SOURCE = (
    "Hợp tác xã Tân Lộc bắt đầu nuôi ong lấy mật dưới tán vườn nhãn từ năm 2019, với 45 đàn giống mua ở "
    "Hưng Yên. Mùa hoa đầu tiên thất bại vì thuốc trừ sâu từ ruộng bên cạnh bay sang, làm chết gần một "
    "nửa số ong thợ. Sau đó các xã viên thuyết phục hàng xóm chuyển sang dùng bẫy đèn và chế phẩm sinh "
    "học. Đến nay mỗi năm hợp tác xã thu được 12 tấn mật, phần lớn bán cho các hiệu thuốc đông y. Nhờ ong"
    " thụ phấn, sản lượng nhãn của cả thôn cũng tăng thêm một phần tư."
)
LIGHT = (
    "Từ năm 2019, hợp tác xã Tân Lộc khởi sự nghề nuôi ong mật trong vườn nhãn bằng 45 đàn giống đưa về "
    "từ Hưng Yên. Vụ hoa đầu không thành công do ruộng kế bên phun thuốc trừ sâu, khiến ong thợ chết mất "
    "gần nửa. Về sau xã viên vận động bà con lối xóm đổi qua chế phẩm sinh học cùng bẫy đèn. Hiện hằng "
    "năm họ có 12 tấn mật, chủ yếu cung cấp cho hiệu thuốc đông y. Cả thôn còn được lợi vì ong thụ phấn "
    "giúp nhãn tăng sản lượng một phần tư."
)
HEAVY = (
    "Nhãn trong thôn nay sai quả hơn trước chừng 25% là do được thụ phấn tốt. Các nhà thuốc đông y mua "
    "gần hết 12 tấn mật mà Tân Lộc làm ra hằng năm. Nghề này khởi đầu hồi 2019, khi 45 đàn ong được chở "
    "từ Hưng Yên về thả trong vườn. Ban đầu mọi chuyện chẳng suôn sẻ: nhà kế bên xịt hóa chất diệt sâu "
    "nên cứ hai con ong thợ thì mất một. Phải vận động mãi, bà con mới chịu thay bằng bẫy đèn cùng các "
    "loại thuốc gốc sinh học."
)
HALF_COPIED = SOURCE[: SOURCE.index("Sau đó")] + (
    "Bẫy đèn và chế phẩm sinh học được hàng xóm dùng thay, sau khi nghe xã viên thuyết phục. "
    "Hiệu thuốc đông y mua phần lớn trong số 12 tấn mật thu mỗi năm."
)

TEXTBOOK = (
    "In economics, inflation is a general increase in the prices of goods and services in an economy over"
    " a period of time. When the general price level rises, each unit of currency buys fewer goods and "
    "services; consequently, inflation corresponds to a reduction in the purchasing power of money. The "
    "common measure is the inflation rate, the annual percentage change in a general price index. As "
    "prices do not all increase at the same rate, the consumer price index is often used for this "
    "purpose. Most economists agree that very high rates of inflation are caused by persistent excessive "
    "growth in the money supply. Views on low to moderate rates are more varied: they may be attributed "
    "to fluctuations in real demand, or to changes in available supplies such as during scarcities. "
    "Inflation affects economies in both positive and negative ways. The negative effects include an "
    "increase in the opportunity cost of holding money, uncertainty which may discourage investment and "
    "savings, and shortages of goods as consumers begin hoarding out of concern that prices will increase"
    " in the future. Positive effects include reducing unemployment due to wage rigidity, and encouraging"
    " loans and investment instead of money hoarding. Today most economists favour a low and steady rate."
    " The task of keeping the rate low and stable is usually given to central banks, which control "
    "monetary policy through the setting of interest rates and by carrying out open market operations."
)
REWRITTEN = (
    "Inflation is a general rise in the prices of goods and services over some period of time. As the "
    "price level goes up, every unit of currency buys less, so inflation means a fall in the purchasing "
    "power of money. Most economists agree very high inflation is caused by the money supply growing "
    "excessively. Opinions on low or moderate rates vary more, as these can be attributed to fluctuating "
    "demand or changes in the supplies available. Negative effects are a greater opportunity cost of "
    "holding money, uncertainty that can discourage saving and investment, and shortages when consumers "
    "start hoarding because they are concerned prices will rise in future. Central banks are normally "
    "given the task of keeping it low and stable, which they do by setting interest rates."
)
REWRITTEN_HEAVILY = (
    "When things in an economy get dearer in general over time, we call it inflation. The same currency "
    "then buys less than before, so money has lost purchasing power. It is normally measured as the "
    "percentage by which a price index changes each year, most often the consumer one, because some "
    "prices go up faster than others. If the money supply keeps growing too fast, economists mostly "
    "agree, inflation gets very high. There is less agreement about moderate rates, which could be down "
    "to demand fluctuating or supplies being scarce. It has good and bad effects. On the bad side, "
    "holding money costs more, people are uncertain and so discouraged from saving or investing, and "
    "hoarding by worried consumers leads to shortages. On the good side unemployment can be reduced, and "
    "loans are encouraged. A steady, low rate is what is favoured today, and it is the job of central "
    "banks to keep it there using interest rates and open market operations."
)
OWN_ANSWER = (
    "Inflation is the rate at which the general level of prices for goods and services is rising. It is "
    "measured with the consumer price index, which follows the cost of a basket of goods that a typical "
    "household buys. There are two main causes. Demand-pull inflation happens when there is too much "
    "money chasing too few goods, while cost-push inflation happens when firms pass on higher costs such "
    "as wages or oil. Inflation reduces the purchasing power of money, which hurts savers and people on "
    "fixed incomes such as pensioners, but it helps borrowers because their debts are worth less. If it "
    "gets out of control it is called hyperinflation, as in Germany in 1923. The opposite is deflation, "
    "which is also harmful because consumers put off spending. In most countries the central bank has a "
    "target of about two per cent. It raises interest rates when inflation is too high, which makes "
    "borrowing more expensive and so reduces demand in the economy."
)


def set_in(passage, host):
    """Between two pairs of unrelated articles, which `host` picks."""
    others = UNRELATED[4 * host : 4 * host + 4]
    return "\n".join([*others[:2], passage, *others[2:]])


# Each tool as two people describe it unaided.
TOOLS = [
    (
        "Redis là kho dữ liệu khóa giá trị nằm trong bộ nhớ, do Salvatore Sanfilippo viết bằng C năm "
        "2009. Redis thường được dùng làm bộ đệm và hàng đợi thông điệp, hỗ trợ các kiểu list, set, hash,"
        " ghi ảnh chụp xuống đĩa.",
        "Để có bộ đệm và hàng đợi thông điệp, em chọn Redis của Salvatore Sanfilippo. Mọi cặp khóa giá "
        "trị, dù là hash, set hay list, đều ở trong bộ nhớ, thỉnh thoảng mới có ảnh chụp trên đĩa; kho dữ"
        " liệu này có từ năm 2009.",
    ),
    (
        "Nginx là máy chủ web mã nguồn mở của Igor Sysoev, xử lý kết nối theo mô hình hướng sự kiện. "
        "Nginx còn làm proxy ngược, cân bằng tải, phục vụ tệp tĩnh và mã hóa TLS, tốn ít tài nguyên hơn "
        "Apache.",
        "Tệp tĩnh và chứng chỉ TLS được giao cho Nginx, vốn cũng là proxy ngược kiêm cân bằng tải. So với"
        " Apache, máy chủ web mà Igor Sysoev mở mã nguồn này nhẹ tài nguyên, vì mỗi kết nối chỉ là một sự"
        " kiện.",
    ),
]
