import threading

from voice_api.background import each_apart


def test_one_users_slow_or_failing_delivery_holds_up_no_other():
    released, third_round, calls = threading.Event(), threading.Event(), []

    def deliver(owner):
        calls.append(owner)
        if owner == "slow":
            released.wait(30)
        elif owner == "failing":
            raise OSError
        elif calls.count(owner) == 3:
            third_round.set()

    with each_apart(lambda: ["slow", "failing", "quick"], deliver, 0.01):
        assert third_round.wait(20)
        assert calls.count("slow") == 1
        released.set()
